# Validation recall@20 17.38%, in trial 0.
tuning_trials: 8
tuned_model: lecf-plus
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.01
  batch_size: 4096
  temperature: 0.2
  user_balance: 1.0
  walk_share: 1.0
  init_boost: 1.0
