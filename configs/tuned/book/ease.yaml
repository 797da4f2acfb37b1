# Validation recall@20 11.64%, in trial 5.
tuning_trials: 8
model:
  l2: 100.0
