# Validation recall@20 23.20%, in trial 0.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.003
  batch_size: 4096
  l2: 5.0e-07
  layers: 1
  neighbours: 8
  curvature: 1.0
