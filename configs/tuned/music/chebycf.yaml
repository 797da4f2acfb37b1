# Validation recall@20 33.06%, in trial 11.
tuning_trials: 20
tuned_model: chebycf
tuned_on: 0c8f83788c9d977c
model:
  flatness: 0.646
  rank: 64
  low_pass: 0.741
  degree_exponent: 0.395
