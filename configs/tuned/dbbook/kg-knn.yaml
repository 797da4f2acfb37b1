# Validation recall@20 26.82%, in trial 18.
tuning_trials: 20
tuned_model: kg-knn
tuned_on: fa698853c7f4a03e
model:
  history_exponent: 0.367
  candidate_exponent: 0.389
  popularity: 0.124
  kg_weight: 0.0102
  kg_popularity_exponent: 0.636
