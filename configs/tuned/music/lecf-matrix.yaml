# Validation recall@20 34.20%, in trial 14.
tuning_trials: 20
tuned_model: lecf-matrix
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00182
  margin: 0.228
  weight_decay: 0.00439
