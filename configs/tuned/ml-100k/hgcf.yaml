# Validation recall@20 31.67%, in trial 6.
tuning_trials: 8
patience: 90
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 5
model:
  dim: 64
  lr: 0.00347
  batch_size: 8192
  l2: 0.000302
  layers: 2
  margin: 0.665
  momentum: 0.95
  scale: 0.1
