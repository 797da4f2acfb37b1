# Validation recall@20 10.20%, in trial 12.
# model.lr=0.00115 is at the low end of its range; a wider one may do better.
# model.layers=3 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hakg
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00115
  layers: 3
  margin: 0.75
  cone_weight: 0.000374
