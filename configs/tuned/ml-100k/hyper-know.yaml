# Validation recall@20 27.24%, in trial 6.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.0029
  batch_size: 4096
  l2: 0.000169
  scale: 0.01
  inner_lr: 0.001
  weight_lr: 0.1
  initial_weight: 0.01
