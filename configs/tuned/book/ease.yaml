# Validation recall@20 11.64%, in trial 5.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
model:
  l2: 100.0
  memory_gb: 8.0
