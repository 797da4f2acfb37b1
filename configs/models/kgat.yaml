model:
  dim: 64
  widths: [64, 32, 16]
  lr: 3.0e-3
  batch_size: 8192
  kg_batch_size: 16384
  l2: 1.0e-5
