# Validation recall@20 31.94%, in trial 2.
tuning_trials: 8
model:
  l2: 400.0
