# Validation recall@20 31.68%, in trial 6.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00193
  batch_size: 8192
  l2: 0.0
  layers: 1
  dropout: 0.1
  edge_dropout: 0.5
  negatives: 400
  margin: 0.459
  cone_weight: 0.0165
  cone_dropout: 0.5
