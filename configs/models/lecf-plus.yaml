# LECF with our additions; docs/lecf-plus.md says what each is worth.
model:
  kg_layers: 1
  cf_layers: 2
  neighbours: 64
  kg_layer_zero: false
  init_boost: 1.0
  radial: true
  degree_attention: true
  loss: softmax
  temperature: 0.2
  negative_power: 0.75
  user_balance: 1.0
  walk_share: 1.0
  optimizer: adam
  lr: 0.01
  weight_lr: 0.03
  lr_decay: 0.93
  weight_decay: 0.0
  batch_size: 4096
patience: 10
trainer:
  check_val_every_n_epoch: 2
