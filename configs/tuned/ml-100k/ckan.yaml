# Validation recall@20 28.19%, in trial 7.
tuning_trials: 8
tuned_model: ckan
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.0112
  l2: 1.79e-07
  user_triples: 8
  item_triples: 16
