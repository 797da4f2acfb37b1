# Validation recall@20 35.18%, in trial 12.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00328
  l2: 0.00853
  layers: 2
