# Eq. 17 as printed: a free matrix for each edge.
model:
  transform: matrix
