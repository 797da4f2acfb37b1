# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  dim: 64
  lr: 0.00347
  batch_size: 65536
  l2: 0.000302
  layers: 2
  margin: 0.665
