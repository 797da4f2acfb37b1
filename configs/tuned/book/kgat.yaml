# Validation recall@20 8.05%, in trial 2.
tuning_trials: 8
model:
  lr: 0.00357
  l2: 0.000789
  dropout: 0.3
