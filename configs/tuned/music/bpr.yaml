# Validation recall@20 34.29%, in trial 14.
tuning_trials: 20
tuned_model: bpr
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00254
  l2: 0.0276
