# Validation recall@20 34.78%, in trial 16.
tuning_trials: 20
tuned_model: kgin
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00816
  l2: 0.0123
  layers: 2
  edge_dropout: 0.3
