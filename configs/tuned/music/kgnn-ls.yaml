# Validation recall@20 26.92%, in trial 0.
tuning_trials: 8
