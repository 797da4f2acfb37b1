# Validation recall@20 31.67%, in trial 6.
tuning_trials: 8
model:
  dim: 64
  lr: 0.00347
  l2: 0.000302
  layers: 2
  margin: 0.665
