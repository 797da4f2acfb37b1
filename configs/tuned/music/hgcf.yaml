# Validation recall@20 33.41%, in trial 3.
tuning_trials: 8
patience: 90
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 5
model:
  dim: 64
  lr: 0.00189
  batch_size: 8192
  l2: 0.0281
  layers: 4
  margin: 0.439
  momentum: 0.95
  scale: 0.1
