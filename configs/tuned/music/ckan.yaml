# Validation recall@20 27.47%, in trial 0.
tuning_trials: 8
tuned_model: ckan
tuned_on: '0c8f83788c9d977c'
