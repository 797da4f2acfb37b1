# The points are those of lecf-plus, with fewer and larger steps.
about:
  target: lecf.paths.lecf_paths:LECFPaths
  group: lecf
  summary: LECF's points with exact path sums; strictly invariant
  uses_kg: true
  kg_optional: true
  revision: 1
  informal_runs: 130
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
  lr: 0.005
  weight_lr: 0.03
  lr_decay: 0.88
  weight_decay: 0.0
  batch_size: 1024
