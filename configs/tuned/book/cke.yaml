# Validation recall@20 7.15%, in trial 1.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00347
  batch_size: 2048
  l2: 0.00592
  relation_dim: 64
  kg_weight: 0.863
