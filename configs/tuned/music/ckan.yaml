# Validation recall@20 27.47%, in trial 0.
tuning_trials: 8
