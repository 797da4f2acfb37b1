# Validation recall@20 32.31%, in trial 18.
# model.lr=0.000514 is at the low end of its range; a wider one may do better.
# model.masked=128 is at the low end of its range; a wider one may do better.
# model.edge_dropout=0.5 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgrec
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.000514
  l2: 2.63e-06
  masked: 128
  contrast: 0.0943
  temperature: 0.925
  view_drop: 0.434
