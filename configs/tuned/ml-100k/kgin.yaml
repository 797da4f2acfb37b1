# Validation recall@20 31.23%, in trial 6.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00106
  batch_size: 8192
  l2: 0.00157
  layers: 2
  dropout: 0.1
  edge_dropout: 0.1
  intents: 4
  independence: 0.0001
