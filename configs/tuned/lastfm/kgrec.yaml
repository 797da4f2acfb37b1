# Validation recall@20 39.42%, in trial 2.
# model.masked=1024 is at the high end of its range; a wider one may do better.
# model.edge_dropout=0.1 is at the low end of its range; a wider one may do better.
tuning_trials: 8
tuned_model: kgrec
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.00284
  batch_size: 8192
  l2: 0.00418
  layers: 2
  dropout: 0.1
  edge_dropout: 0.1
  masked: 1024
  reconstruction: 0.1
  contrast: 0.436
  temperature: 0.882
  view_drop: 0.509
