# Validation recall@20 30.99%, in trial 3.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00708
  batch_size: 2048
  l2: 0.0908
  relation_dim: 64
  kg_weight: 1.18
