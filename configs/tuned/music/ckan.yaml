# Validation recall@20 27.47%, in trial 0.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.005
  batch_size: 4096
  l2: 1.0e-05
  layers: 1
  user_triples: 16
  item_triples: 64
