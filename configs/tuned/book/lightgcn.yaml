# Validation recall@20 11.06%, in trial 6.
tuning_trials: 8
tuned_model: lightgcn
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.0131
  l2: 0.0134
