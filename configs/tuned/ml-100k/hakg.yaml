# Validation recall@20 31.68%, in trial 6.
tuning_trials: 8
tuned_model: hakg
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.00193
  layers: 1
  margin: 0.459
  cone_weight: 0.0165
