# Validation recall@20 32.04%, in trial 97.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: 52e3540d670ce1ca
model:
  user_exponent: 0.609
  history_exponent: 0.595
  candidate_exponent: 0.537
  popularity: 0.00308
  kg_weight: 0.000172
  kg_popularity_exponent: 0.139
