# Validation recall@20 26.03%, in trial 5.
tuning_trials: 8
tuned_model: ease
tuned_on: fa698853c7f4a03e
model:
  l2: 100.0
