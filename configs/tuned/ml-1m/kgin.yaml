# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  lr: 0.00106
  batch_size: 65536
  l2: 0.00157
  layers: 2
  edge_dropout: 0.1
