model:
  dim: 64
  layers: 1
  neighbours: 8
  lr: 3.0e-3
  batch_size: 4096
  l2: 5.0e-7
patience: 30
