# Validation recall@20 9.31%, in trial 4.
tuning_trials: 8
tuned_model: hakg
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00209
  layers: 3
  margin: 0.523
  cone_weight: 0.00053
