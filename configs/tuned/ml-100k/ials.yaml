# Validation recall@20 33.45%, in trial 19.
tuning_trials: 20
tuned_model: ials
tuned_on: 52e3540d670ce1ca
model:
  l2: 0.0189
  unobserved: 0.192
