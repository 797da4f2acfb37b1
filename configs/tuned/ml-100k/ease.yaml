# Validation recall@20 31.94%, in trial 2.
tuning_trials: 8
tuned_model: ease
tuned_on: 52e3540d670ce1ca
model:
  l2: 400.0
