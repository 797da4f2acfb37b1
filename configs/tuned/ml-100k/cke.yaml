# Validation recall@20 31.56%, in trial 5.
tuning_trials: 8
model:
  lr: 0.00359
  l2: 0.0206
  kg_weight: 0.152
