# Validation recall@20 31.56%, in trial 5.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00359
  batch_size: 2048
  l2: 0.0206
  relation_dim: 64
  kg_weight: 0.152
