model:
  dim: 64
  lr: 1.0e-3
  batch_size: 2048
  l2: 1.0e-3
