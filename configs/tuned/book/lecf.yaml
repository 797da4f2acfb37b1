# Validation recall@20 13.33%, in trial 5.
tuning_trials: 8
tuned_model: lecf
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00605
  margin: 0.047
  weight_decay: 0.00241
