# Validation recall@20 29.23%, in trial 3.
tuning_trials: 8
patience: 60
trainer:
  max_epochs: 1000
  check_val_every_n_epoch: 2
model:
  dim: 64
  lr: 0.00708
  batch_size: 8192
  l2: 0.00879
  widths:
  - 64
  - 32
  - 16
  dropout: 0.2
  kg_batch_size: 16384
  kg_share: 0.25
  warm_start: ''
