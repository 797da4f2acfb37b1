# Validation recall@20 35.22%, in trial 19.
tuning_trials: 20
tuned_model: hicf
tuned_on: 0c8f83788c9d977c
model:
  dim: 64
  lr: 0.000498
  l2: 0.148
  layers: 4
  margin: 5.41
  negatives: 1
