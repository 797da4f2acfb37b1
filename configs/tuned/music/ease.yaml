# Validation recall@20 32.52%, in trial 0.
tuning_trials: 8
tuned_model: ease
tuned_on: 0c8f83788c9d977c
