# ml-100k's settings. Nothing has been tuned on this data.
model:
  l2: 400.0
