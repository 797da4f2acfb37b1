# Validation recall@20 11.37%, in trial 15.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.0136
  l2: 0.0211
  layers: 2
