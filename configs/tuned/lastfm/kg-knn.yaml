# Validation recall@20 38.16%, in trial 19.
# model.popularity=0.0106 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kg-knn
tuned_on: df004ac0d3f2f420
model:
  history_exponent: 0.529
  candidate_exponent: 0.26
  popularity: 0.0106
  kg_weight: 0.0277
  kg_popularity_exponent: 0.0164
