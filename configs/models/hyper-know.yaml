model:
  dim: 64
  lr: 1.0e-2
  batch_size: 4096
  l2: 1.0e-3
  initial_weight: 0.1
  weight_lr: 0.1
trainer:
  check_val_every_n_epoch: 2
