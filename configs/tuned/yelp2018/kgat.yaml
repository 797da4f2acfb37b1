# A batch size that suits this data's size. Nothing has been tuned on it.
model:
  batch_size: 65536
  kg_batch_size: 131072
