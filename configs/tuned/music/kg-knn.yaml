# Validation recall@20 33.79%, in trial 17.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: '0c8f83788c9d977c'
model:
  history_exponent: 0.693
  candidate_exponent: 0.0656
  popularity: 0.0992
  kg_weight: 0.000132
  kg_popularity_exponent: 0.05
