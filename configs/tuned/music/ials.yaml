# Validation recall@20 35.44%, in trial 13.
tuning_trials: 20
tuned_model: ials
tuned_on: 0c8f83788c9d977c
model:
  l2: 0.0628
  unobserved: 0.00872
