# Validation recall@20 33.87%, in trial 39.
# model.popularity=0.00148 is at the low end of its range; a wider one may do better.
tuning_trials: 40
tuned_model: item-knn
tuned_on: 0c8f83788c9d977c
model:
  user_exponent: 0.464
  history_exponent: 0.671
  candidate_exponent: 0.00277
  popularity: 0.00148
