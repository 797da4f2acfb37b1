# Validation recall@20 9.31%, in trial 4.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00209
  batch_size: 8192
  l2: 0.0
  layers: 3
  dropout: 0.1
  edge_dropout: 0.5
  negatives: 400
  margin: 0.523
  cone_weight: 0.00053
  cone_dropout: 0.5
