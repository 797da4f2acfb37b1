# Validation recall@20 25.43%, in trial 0.
tuning_trials: 8
