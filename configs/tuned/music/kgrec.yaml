# Validation recall@20 33.95%, in trial 2.
# model.masked=1024 is at the high end of its range; a wider one may do better.
# model.edge_dropout=0.1 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgrec
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00284
  l2: 0.00418
  edge_dropout: 0.1
  masked: 1024
  contrast: 0.436
  temperature: 0.882
  view_drop: 0.509
