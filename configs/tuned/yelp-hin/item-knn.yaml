# Validation recall@20 8.44%, in trial 5.
# model.popularity=0.0109 is at the low end of its range; a wider one may do better.
tuning_trials: 10
tuned_model: item-knn
tuned_on: 9202bb22ea539043
model:
  user_exponent: 0.798
  history_exponent: 0.884
  candidate_exponent: 0.0533
  popularity: 0.0109
