# Validation recall@20 10.26%, in trial 6.
tuning_trials: 8
tuned_model: hyper-know
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.0029
  l2: 0.000169
  initial_weight: 0.01
