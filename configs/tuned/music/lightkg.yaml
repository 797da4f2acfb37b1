# Validation recall@20 35.60%, in trial 8.
tuning_trials: 20
tuned_model: lightkg
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00164
  l2: 2.95e-05
  layers: 1
  negatives: 2
  user_contrast: 7.96e-09
  item_contrast: 3.02e-09
