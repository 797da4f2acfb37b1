# Validation recall@20 10.85%, in trial 2.
tuning_trials: 8
patience: 90
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 5
model:
  dim: 64
  lr: 0.000991
  batch_size: 8192
  l2: 0.00842
  layers: 4
  margin: 0.698
  momentum: 0.95
  scale: 0.1
