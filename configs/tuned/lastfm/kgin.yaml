# Validation recall@20 40.12%, in trial 18.
tuning_trials: 20
tuned_model: kgin
tuned_on: df004ac0d3f2f420
model:
  lr: 0.00152
  l2: 0.006
  layers: 2
  edge_dropout: 0.3
