# Validation recall@20 32.32%, in trial 0.
tuning_trials: 8
tuned_model: lecf
tuned_on: '52e3540d670ce1ca'
