# Validation recall@20 17.82%, in trial 0.
tuning_trials: 40
