# Validation recall@20 28.91%, in trial 0.
tuning_trials: 8
patience: 24
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.005
  batch_size: 2048
  l2: 2.0e-05
  layers: 1
  neighbours: 8
  damped: true
  smoothing: 0.5
