# Validation recall@20 40.12%, in trial 18.
tuning_trials: 20
tuned_model: kgin
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00152
  batch_size: 8192
  l2: 0.006
  layers: 2
  dropout: 0.1
  edge_dropout: 0.3
  intents: 4
  independence: 0.0001
