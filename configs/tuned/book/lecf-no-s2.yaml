# Validation recall@20 11.55%, in trial 12.
tuning_trials: 20
tuned_model: lecf-no-s2
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00162
  margin: 0.0726
  weight_decay: 0.00495
