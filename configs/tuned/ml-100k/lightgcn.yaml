# Validation recall@20 31.37%, in trial 0.
tuning_trials: 8
tuned_model: lightgcn
tuned_on: '52e3540d670ce1ca'
