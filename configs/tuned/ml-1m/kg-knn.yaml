# Validation recall@20 15.11%, in trial 71.
# model.popularity=0.00122 is at the low end of its range; a wider one may do better.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: 15bb1407322055ce
model:
  user_exponent: 0.345
  history_exponent: 0.428
  candidate_exponent: 0.725
  popularity: 0.00122
  kg_weight: 0.00031
  kg_popularity_exponent: 0.00296
