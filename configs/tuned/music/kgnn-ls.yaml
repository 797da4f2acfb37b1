# Validation recall@20 26.92%, in trial 0.
tuning_trials: 8
tuned_model: kgnn-ls
tuned_on: '0c8f83788c9d977c'
