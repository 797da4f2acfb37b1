model:
  dim: 64
  widths: [64, 32, 16]
  lr: 1.0e-2
  batch_size: 8192
  l2: 1.0e-3
  kg_batch_size: 16384
  kg_share: 0.25
trainer:
  check_val_every_n_epoch: 2
