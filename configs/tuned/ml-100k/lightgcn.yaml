# Validation recall@20 31.37%, in trial 0.
tuning_trials: 8
