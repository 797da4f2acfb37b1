# Validation recall@20 8.23%, in trial 6.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0112
  batch_size: 4096
  l2: 1.09e-06
  layers: 2
  user_triples: 16
  item_triples: 16
