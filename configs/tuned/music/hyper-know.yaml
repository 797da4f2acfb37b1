# Validation recall@20 27.11%, in trial 0.
tuning_trials: 8
tuned_model: hyper-know
tuned_on: '0c8f83788c9d977c'
