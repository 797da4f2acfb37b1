# Validation recall@20 9.33%, in trial 7.
# model.neighbours=4 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lkgr
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00152
  l2: 3.38e-06
  weight_decay: 5.0e-05
  neighbours: 4
