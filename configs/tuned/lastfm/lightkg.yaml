# Validation recall@20 40.64%, in trial 0.
# model.negatives=10 is at the high end of its range; a wider one may do better.
tuning_trials: 8
tuned_model: lightkg
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.005
  batch_size: 4096
  l2: 1.0e-05
  layers: 2
  negatives: 10
  dropout: 0.1
  user_contrast: 1.0e-08
  item_contrast: 1.0e-07
  partners: 128
