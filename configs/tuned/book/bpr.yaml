# Validation recall@20 7.54%, in trial 4.
tuning_trials: 8
model:
  lr: 0.00122
  l2: 0.000212
