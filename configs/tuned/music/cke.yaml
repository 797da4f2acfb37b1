# Validation recall@20 30.99%, in trial 3.
tuning_trials: 8
tuned_model: cke
tuned_on: '0c8f83788c9d977c'
model:
  lr: 0.00708
  l2: 0.0908
  kg_weight: 1.18
