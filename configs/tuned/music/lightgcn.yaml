# Validation recall@20 34.18%, in trial 0.
tuning_trials: 8
