# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  lr: 0.00359
  batch_size: 16384
  l2: 0.0206
  kg_weight: 0.152
