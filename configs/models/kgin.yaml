model:
  dim: 64
  layers: 3
  intents: 4
  lr: 3.0e-3
  batch_size: 8192
  l2: 1.0e-5
