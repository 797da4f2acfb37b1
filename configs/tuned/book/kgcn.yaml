# Validation recall@20 8.60%, in trial 0.
tuning_trials: 8
tuned_model: kgcn
tuned_on: '9cbe03d3faaa3c74'
