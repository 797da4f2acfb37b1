# Validation recall@20 10.85%, in trial 2.
tuning_trials: 8
tuned_model: hgcf
tuned_on: '9cbe03d3faaa3c74'
model:
  dim: 64
  lr: 0.000991
  l2: 0.00842
  layers: 4
  margin: 0.698
