model:
  dim: 64
  layers: 1
  user_triples: 16
  item_triples: 64
  lr: 5.0e-3
  batch_size: 4096
  l2: 1.0e-5
patience: 30
