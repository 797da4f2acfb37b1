# Eq. 22: raw coordinates go into the edge MLP.
model:
  message: coordinates
