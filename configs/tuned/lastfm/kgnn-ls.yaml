# Validation recall@20 30.87%, in trial 0.
tuning_trials: 2
tuned_model: kgnn-ls
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.005
  batch_size: 2048
  l2: 2.0e-05
  layers: 2
  neighbours: 4
  damped: true
  smoothing: 0.5
