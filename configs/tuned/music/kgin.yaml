# Validation recall@20 32.23%, in trial 5.
tuning_trials: 8
tuned_model: kgin
tuned_on: '0c8f83788c9d977c'
model:
  lr: 0.0121
  l2: 0.00439
  layers: 1
  edge_dropout: 0.1
