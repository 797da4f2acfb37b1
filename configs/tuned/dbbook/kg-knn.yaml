# Validation recall@20 28.32%, in trial 86.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: fa698853c7f4a03e
model:
  user_exponent: 0.241
  history_exponent: 0.597
  candidate_exponent: 0.0669
  popularity: 0.00567
  kg_weight: 0.276
  kg_popularity_exponent: 0.0191
