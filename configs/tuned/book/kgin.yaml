# Validation recall@20 13.75%, in trial 6.
tuning_trials: 8
tuned_model: kgin
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00313
  l2: 1.1e-06
