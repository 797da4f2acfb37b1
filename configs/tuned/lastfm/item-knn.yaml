# Validation recall@20 38.35%, in trial 12.
tuning_trials: 20
tuned_model: item-knn
tuned_on: df004ac0d3f2f420
model:
  user_exponent: 0.625
  history_exponent: 0.603
  candidate_exponent: 0.196
  popularity: 0.0203
