model:
  dim: 64
  layers: 1
  neighbours: 8
  lr: 5.0e-3
  batch_size: 2048
  l2: 2.0e-5
patience: 24
trainer:
  check_val_every_n_epoch: 2
