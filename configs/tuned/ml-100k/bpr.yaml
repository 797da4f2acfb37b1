# Validation recall@20 30.56%, in trial 0.
tuning_trials: 8
