# Validation recall@20 31.90%, in trial 26.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: '52e3540d670ce1ca'
model:
  history_exponent: 0.331
  candidate_exponent: 0.595
  popularity: 0.0104
  kg_weight: 0.00114
  kg_popularity_exponent: 0.354
