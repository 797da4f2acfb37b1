# Validation recall@20 39.02%, in trial 82.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: df004ac0d3f2f420
model:
  user_exponent: 0.0221
  history_exponent: 0.588
  candidate_exponent: 0.208
  popularity: 0.00172
  kg_weight: 0.692
  kg_popularity_exponent: 0.0503
