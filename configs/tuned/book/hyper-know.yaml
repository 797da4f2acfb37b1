# Validation recall@20 11.05%, in trial 19.
tuning_trials: 20
tuned_model: hyper-know
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00132
  l2: 0.00019
  initial_weight: 0.5
