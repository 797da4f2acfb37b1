# Validation recall@20 27.33%, in trial 12.
tuning_trials: 40
tuned_model: item-knn
tuned_on: fa698853c7f4a03e
model:
  user_exponent: 0.347
  history_exponent: 0.481
  candidate_exponent: 0.294
  popularity: 0.129
