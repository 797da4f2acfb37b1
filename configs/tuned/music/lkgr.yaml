# Validation recall@20 23.20%, in trial 0.
tuning_trials: 8
tuned_model: lkgr
tuned_on: '0c8f83788c9d977c'
