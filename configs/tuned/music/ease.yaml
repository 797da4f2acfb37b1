# Validation recall@20 32.44%, in trial 0.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
model:
  l2: 200.0
  memory_gb: 8.0
