# Validation recall@20 38.75%, in trial 2.
# model.dropout=0.3 is at the high end of its range; a wider one may do better.
tuning_trials: 8
tuned_model: kgat
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00239
  batch_size: 8192
  l2: 0.00926
  widths:
  - 64
  - 32
  - 16
  dropout: 0.3
  kg_batch_size: 16384
  kg_share: 0.25
  warm_start: ''
