# Validation recall@20 10.23%, in trial 15.
tuning_trials: 20
tuned_model: bpr
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.0224
  l2: 0.0936
