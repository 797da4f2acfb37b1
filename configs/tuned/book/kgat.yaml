# Validation recall@20 8.05%, in trial 2.
tuning_trials: 8
tuned_model: kgat
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00357
  l2: 0.000789
  dropout: 0.3
