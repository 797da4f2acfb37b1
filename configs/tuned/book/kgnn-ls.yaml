# Validation recall@20 8.80%, in trial 4.
tuning_trials: 8
patience: 24
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00272
  batch_size: 2048
  l2: 4.44e-05
  layers: 1
  neighbours: 4
  damped: true
  smoothing: 0.0208
