# Validation recall@20 32.17%, in trial 2.
# model.dropout=0.3 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgat
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00239
  l2: 0.00926
  dropout: 0.3
