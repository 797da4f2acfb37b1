# The same model in Euclidean space, trained by Adam.
model:
  space: euclidean
