# Validation recall@20 9.12%, in trial 30.
tuning_trials: 40
tuned_model: item-knn
tuned_on: 9202bb22ea539043
model:
  user_exponent: 0.457
  history_exponent: 0.443
  candidate_exponent: 0.304
  popularity: 0.0895
