# Random neighbours with uniform weights.
model:
  attention: random
