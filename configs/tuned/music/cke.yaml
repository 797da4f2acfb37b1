# Validation recall@20 30.99%, in trial 3.
tuning_trials: 8
model:
  lr: 0.00708
  l2: 0.0908
  kg_weight: 1.18
