# Validation recall@20 8.96%, in trial 39.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: 9202bb22ea539043
model:
  user_exponent: 0.575
  history_exponent: 0.482
  candidate_exponent: 0.178
  popularity: 0.0272
  kg_weight: 0.00207
  kg_popularity_exponent: 0.114
