# Validation recall@20 14.34%, in trial 1.
# model.layers=3 is at the high end of its range; a wider one may do better.
# model.edge_dropout=0.5 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgin
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.0008
  l2: 1.0e-05
