# Validation recall@20 38.51%, in trial 15.
tuning_trials: 40
tuned_model: item-knn
tuned_on: df004ac0d3f2f420
model:
  user_exponent: 0.223
  history_exponent: 0.692
  candidate_exponent: 0.201
  popularity: 0.00515
