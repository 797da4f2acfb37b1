# Validation recall@20 28.91%, in trial 0.
tuning_trials: 8
tuned_model: kgnn-ls
tuned_on: '52e3540d670ce1ca'
