model:
  l2: 200.0
