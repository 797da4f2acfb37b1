# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  lr: 0.0112
  batch_size: 32768
  l2: 1.79e-07
  user_triples: 8
  item_triples: 16
