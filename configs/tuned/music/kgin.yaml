# Validation recall@20 32.23%, in trial 5.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.0121
  batch_size: 8192
  l2: 0.00439
  layers: 1
  dropout: 0.1
  edge_dropout: 0.1
  intents: 4
  independence: 0.0001
