# Validation recall@20 26.87%, in trial 17.
tuning_trials: 20
tuned_model: item-knn
tuned_on: fa698853c7f4a03e
model:
  user_exponent: 0.436
  history_exponent: 0.615
  candidate_exponent: 0.265
  popularity: 0.0197
