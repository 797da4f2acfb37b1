# Validation recall@20 14.67%, in trial 11.
tuning_trials: 40
tuned_model: item-knn
tuned_on: '9cbe03d3faaa3c74'
model:
  user_exponent: 0.533
  history_exponent: 0.583
  candidate_exponent: 0.104
  popularity: 0.991
