# Validation recall@20 28.19%, in trial 7.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0112
  batch_size: 4096
  l2: 1.79e-07
  layers: 1
  user_triples: 8
  item_triples: 16
