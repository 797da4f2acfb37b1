# Validation recall@20 30.33%, in trial 18.
# model.l2=1.36e-07 is at the low end of its range; a wider one may do better.
# model.user_triples=32 is at the high end of its range; a wider one may do better.
# model.layers=3 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ckan
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00437
  l2: 1.36e-07
  layers: 3
  user_triples: 32
  item_triples: 32
