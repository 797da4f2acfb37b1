# Validation recall@20 8.54%, in trial 19.
# model.layers=3 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ckan
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00201
  l2: 5.23e-07
  layers: 3
  item_triples: 32
