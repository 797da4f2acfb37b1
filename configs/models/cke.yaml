model:
  dim: 64
  relation_dim: 64
  lr: 5.0e-3
  batch_size: 2048
  l2: 1.0e-2
patience: 30
