# Validation recall@20 31.89%, in trial 7.
tuning_trials: 8
model:
  lr: 0.0144
  l2: 0.00864
