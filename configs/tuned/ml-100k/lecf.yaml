# Validation recall@20 32.32%, in trial 0.
tuning_trials: 8
