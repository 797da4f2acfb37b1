# A batch size that suits this data's size. Nothing has been tuned on it.
model:
  batch_size: 16384
