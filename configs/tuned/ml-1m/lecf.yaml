# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  batch_size: 65536
