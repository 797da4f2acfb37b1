# Validation recall@20 35.46%, in trial 0.
tuning_trials: 8
