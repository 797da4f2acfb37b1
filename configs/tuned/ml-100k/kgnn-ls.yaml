# Validation recall@20 28.91%, in trial 0.
tuning_trials: 8
