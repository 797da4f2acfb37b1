# Validation recall@20 7.54%, in trial 4.
tuning_trials: 8
tuned_model: bpr
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00122
  batch_size: 2048
  l2: 0.000212
