# Validation recall@20 23.20%, in trial 0.
tuning_trials: 8
