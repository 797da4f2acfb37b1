# Validation recall@20 10.85%, in trial 2.
tuning_trials: 8
model:
  dim: 64
  lr: 0.000991
  l2: 0.00842
  layers: 4
  margin: 0.698
