# Validation recall@20 15.07%, in trial 15.
# model.weight_decay=0.00103 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00251
  margin: 0.0534
  weight_decay: 0.00103
