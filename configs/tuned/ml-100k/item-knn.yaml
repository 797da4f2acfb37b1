# Validation recall@20 31.81%, in trial 36.
# model.popularity=0.00103 is at the low end of its range; a wider one may do better.
tuning_trials: 40
tuned_model: item-knn
tuned_on: 52e3540d670ce1ca
model:
  user_exponent: 0.683
  history_exponent: 0.687
  candidate_exponent: 0.494
  popularity: 0.00103
