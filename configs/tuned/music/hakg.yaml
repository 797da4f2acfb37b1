# Validation recall@20 30.99%, in trial 2.
tuning_trials: 8
tuned_model: hakg
tuned_on: '0c8f83788c9d977c'
model:
  lr: 0.00357
  layers: 3
  margin: 0.762
  cone_weight: 0.0106
