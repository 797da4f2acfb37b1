# Validation recall@20 8.60%, in trial 0.
tuning_trials: 8
