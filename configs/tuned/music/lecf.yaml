# Validation recall@20 34.49%, in trial 4.
tuning_trials: 8
model:
  lr: 0.00309
  margin: 0.16
  init_boost: -2.0
  weight_decay: 0.0275
