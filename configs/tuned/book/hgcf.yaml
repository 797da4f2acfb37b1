# Validation recall@20 12.42%, in trial 19.
# model.lr=0.000222 is at the low end of its range; a wider one may do better.
# model.margin=2.89 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hgcf
tuned_on: 9cbe03d3faaa3c74
model:
  dim: 64
  lr: 0.000222
  l2: 0.00538
  layers: 5
  margin: 2.89
