# Validation recall@20 32.44%, in trial 0.
tuning_trials: 8
