# Validation recall@20 30.51%, in trial 0.
tuning_trials: 20
tuned_model: lecf-matrix
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.002
  margin: 0.1
  weight_decay: 0.01
