# Validation recall@20 34.10%, in trial 9.
tuning_trials: 20
tuned_model: cke
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00136
  l2: 0.0329
  kg_weight: 0.265
