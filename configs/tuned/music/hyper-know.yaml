# Validation recall@20 27.11%, in trial 0.
tuning_trials: 8
