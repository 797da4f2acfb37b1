model:
  dim: 50
  layers: 3
  lr: 1.0e-3
  batch_size: 8192
  l2: 1.0e-3
  margin: 0.2
  momentum: 0.95
