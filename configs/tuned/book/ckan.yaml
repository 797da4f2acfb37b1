# Validation recall@20 8.23%, in trial 6.
tuning_trials: 8
tuned_model: ckan
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.0112
  l2: 1.09e-06
  layers: 2
  item_triples: 16
