# Validation recall@20 25.43%, in trial 0.
tuning_trials: 8
tuned_model: lkgr
tuned_on: '52e3540d670ce1ca'
