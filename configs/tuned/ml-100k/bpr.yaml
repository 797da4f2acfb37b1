# Validation recall@20 30.56%, in trial 0.
tuning_trials: 8
tuned_model: bpr
tuned_on: '52e3540d670ce1ca'
