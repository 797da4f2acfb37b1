# Validation recall@20 34.18%, in trial 0.
tuning_trials: 8
tuned_model: lightgcn
tuned_on: '0c8f83788c9d977c'
