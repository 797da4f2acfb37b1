# Validation recall@20 34.88%, in trial 0.
# model.neighbours=8 is at the high end of its range; a wider one may do better.
tuning_trials: 3
tuned_model: kgcn
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.005
  batch_size: 2048
  l2: 2.0e-05
  layers: 1
  neighbours: 8
  damped: true
