# Validation recall@20 13.33%, in trial 5.
tuning_trials: 8
model:
  lr: 0.00605
  margin: 0.047
  weight_decay: 0.00241
