# Validation recall@20 13.75%, in trial 6.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00313
  batch_size: 8192
  l2: 1.1e-06
  layers: 3
  dropout: 0.1
  edge_dropout: 0.5
  intents: 4
  independence: 0.0001
