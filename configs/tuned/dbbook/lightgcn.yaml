# Validation recall@20 27.21%, in trial 12.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: fa698853c7f4a03e
model:
  lr: 0.00328
  l2: 0.00853
  layers: 2
