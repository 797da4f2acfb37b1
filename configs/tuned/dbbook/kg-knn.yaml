# Validation recall@20 27.91%, in trial 35.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: fa698853c7f4a03e
model:
  user_exponent: 0.169
  history_exponent: 0.679
  candidate_exponent: 0.00891
  popularity: 0.369
  kg_weight: 0.305
  kg_popularity_exponent: 0.0167
