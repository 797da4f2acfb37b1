# Validation recall@20 31.94%, in trial 2.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
model:
  l2: 400.0
  memory_gb: 8.0
