model:
  dim: 64
  lr: 3.0e-3
  batch_size: 4096
  l2: 1.0e-3
