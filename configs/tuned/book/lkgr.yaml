# Validation recall@20 8.92%, in trial 6.
tuning_trials: 8
patience: 30
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0125
  batch_size: 4096
  l2: 3.73e-05
  layers: 1
  neighbours: 4
  curvature: 1.0
