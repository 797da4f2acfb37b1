# Validation recall@20 31.23%, in trial 6.
tuning_trials: 8
tuned_model: kgin
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.00106
  l2: 0.00157
  layers: 2
  edge_dropout: 0.1
