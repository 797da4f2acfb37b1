# Validation recall@20 9.88%, in trial 15.
tuning_trials: 20
tuned_model: cke
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00222
  l2: 0.0551
  kg_weight: 0.742
