model:
  dim: 64
  layers: 3
  lr: 5.0e-3
  batch_size: 4096
  l2: 1.0e-4
trainer:
  check_val_every_n_epoch: 2
