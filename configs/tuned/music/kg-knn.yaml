# Validation recall@20 33.78%, in trial 17.
# model.kg_weight=0.000136 is at the low end of its range; a wider one may do better.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: 0c8f83788c9d977c
model:
  user_exponent: 0.199
  history_exponent: 0.567
  candidate_exponent: 0.0944
  popularity: 0.123
  kg_weight: 0.000136
  kg_popularity_exponent: 0.0877
