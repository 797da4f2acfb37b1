# Validation recall@20 38.75%, in trial 2.
# model.dropout=0.3 is at the high end of its range; a wider one may do better.
tuning_trials: 8
tuned_model: kgat
tuned_on: df004ac0d3f2f420
model:
  lr: 0.00239
  l2: 0.00926
  dropout: 0.3
