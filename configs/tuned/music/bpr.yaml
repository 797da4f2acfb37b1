# Validation recall@20 31.89%, in trial 7.
tuning_trials: 8
tuned_model: bpr
tuned_on: '0c8f83788c9d977c'
model:
  lr: 0.0144
  l2: 0.00864
