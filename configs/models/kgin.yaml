model:
  dim: 64
  layers: 3
  intents: 4
  lr: 1.0e-2
  batch_size: 8192
  l2: 1.0e-3
trainer:
  check_val_every_n_epoch: 2
