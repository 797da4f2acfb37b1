# Validation recall@20 27.55%, in trial 6.
# model.lr=0.00109 is at the low end of its range; a wider one may do better.
# model.user_triples=8 is at the low end of its range; a wider one may do better.
# model.item_triples=16 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ckan
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00109
  l2: 5.56e-07
  user_triples: 8
  item_triples: 16
