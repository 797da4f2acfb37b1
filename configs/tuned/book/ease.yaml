# Validation recall@20 11.87%, in trial 5.
tuning_trials: 8
tuned_model: ease
tuned_on: 9cbe03d3faaa3c74
model:
  l2: 100.0
