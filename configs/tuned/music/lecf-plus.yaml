# Validation recall@20 35.46%, in trial 0.
tuning_trials: 8
tuned_model: lecf-plus
tuned_on: '0c8f83788c9d977c'
