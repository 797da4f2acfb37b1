# Validation recall@20 13.27%, in trial 18.
# model.margin=7.96 is at the high end of its range; a wider one may do better.
# model.layers=6 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hicf
tuned_on: 9cbe03d3faaa3c74
model:
  dim: 64
  lr: 0.000308
  l2: 0.116
  layers: 6
  margin: 7.96
  negatives: 30
