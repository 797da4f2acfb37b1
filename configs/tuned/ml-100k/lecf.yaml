# Validation recall@20 32.55%, in trial 11.
tuning_trials: 20
tuned_model: lecf
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.0024
  margin: 0.0942
  init_boost: 0.0
  weight_decay: 0.00408
