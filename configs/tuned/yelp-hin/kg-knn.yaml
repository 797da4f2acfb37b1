# Validation recall@20 9.20%, in trial 76.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: 9202bb22ea539043
model:
  user_exponent: 0.602
  history_exponent: 0.471
  candidate_exponent: 0.219
  popularity: 0.0457
  kg_weight: 0.00588
  kg_popularity_exponent: 0.156
