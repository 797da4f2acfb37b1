# Validation recall@20 15.14%, in trial 33.
tuning_trials: 40
tuned_model: item-knn
tuned_on: 15bb1407322055ce
model:
  user_exponent: 0.36
  history_exponent: 0.536
  candidate_exponent: 0.714
  popularity: 0.00271
