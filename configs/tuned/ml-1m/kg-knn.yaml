# Validation recall@20 14.96%, in trial 30.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: 15bb1407322055ce
model:
  user_exponent: 0.432
  history_exponent: 0.34
  candidate_exponent: 0.752
  popularity: 0.00288
  kg_weight: 0.00105
  kg_popularity_exponent: 0.0693
