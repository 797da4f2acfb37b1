# Validation recall@20 32.69%, in trial 16.
# model.layers=3 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hakg
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00121
  layers: 3
  margin: 0.851
  cone_weight: 0.00241
