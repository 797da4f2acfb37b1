# Validation recall@20 38.83%, in trial 25.
# model.popularity=0.00148 is at the low end of its range; a wider one may do better.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: df004ac0d3f2f420
model:
  user_exponent: 0.0302
  history_exponent: 0.65
  candidate_exponent: 0.249
  popularity: 0.00148
  kg_weight: 0.183
  kg_popularity_exponent: 0.0682
