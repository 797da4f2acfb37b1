# Validation recall@20 15.27%, in trial 7.
tuning_trials: 8
tuned_model: ease
tuned_on: 15bb1407322055ce
model:
  l2: 800.0
