# Validation recall@20 34.15%, in trial 90.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: 0c8f83788c9d977c
model:
  user_exponent: 0.409
  history_exponent: 0.627
  candidate_exponent: 0.0032
  popularity: 0.0387
  kg_weight: 0.000294
  kg_popularity_exponent: 0.143
