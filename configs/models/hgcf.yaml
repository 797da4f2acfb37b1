model:
  dim: 50
  layers: 3
  lr: 3.0e-3
  batch_size: 8192
  l2: 1.0e-2
  margin: 0.5
  momentum: 0.95
patience: 90
trainer:
  check_val_every_n_epoch: 5
