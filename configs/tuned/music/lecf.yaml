# Validation recall@20 34.49%, in trial 4.
tuning_trials: 8
tuned_model: lecf
tuned_on: '0c8f83788c9d977c'
model:
  lr: 0.00309
  margin: 0.16
  init_boost: -2.0
  weight_decay: 0.0275
