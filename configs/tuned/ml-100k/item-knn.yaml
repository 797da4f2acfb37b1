# Validation recall@20 31.97%, in trial 31.
tuning_trials: 40
tuned_model: item-knn
tuned_on: '52e3540d670ce1ca'
model:
  user_exponent: 0.63
  history_exponent: 0.559
  candidate_exponent: 0.557
  popularity: 0.0118
