# Validation recall@20 7.15%, in trial 1.
tuning_trials: 8
tuned_model: cke
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00347
  l2: 0.00592
  kg_weight: 0.863
