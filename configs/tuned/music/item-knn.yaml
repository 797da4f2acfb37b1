# Validation recall@20 33.83%, in trial 32.
tuning_trials: 40
tuned_model: item-knn
tuned_on: '0c8f83788c9d977c'
model:
  user_exponent: 0.246
  history_exponent: 0.599
  candidate_exponent: 0.0556
  popularity: 0.0511
