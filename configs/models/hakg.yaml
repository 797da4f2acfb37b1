model:
  dim: 64
  layers: 2
  lr: 3.0e-3
  batch_size: 8192
  negatives: 400
  margin: 0.8
  cone_weight: 5.0e-3
trainer:
  check_val_every_n_epoch: 2
