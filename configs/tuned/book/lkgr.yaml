# Validation recall@20 8.92%, in trial 6.
tuning_trials: 8
tuned_model: lkgr
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.0125
  l2: 3.73e-05
  neighbours: 4
