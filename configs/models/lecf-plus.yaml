# LECF with our additions; docs/lecf-plus.md says what each is worth.
about:
  target: lecf.model:LECF
  group: lecf
  summary: LECF with our additions; strictly equivariant
  uses_kg: true
  revision: 1
  informal_runs: 160
model:
  init_scale: 0.1
  neighbours: 64
  init_boost: -3.0
  radial: true
  degree_attention: true
  loss: softmax
  temperature: 0.3
  negative_power: 0.75
  user_balance: 0.5
  optimizer: adam
  lr: 0.003
  weight_lr: 0.03
  lr_decay: 0.93
  weight_decay: 0.0
  batch_size: 1024
