# Validation recall@20 31.44%, in trial 18.
tuning_trials: 20
tuned_model: hicf
tuned_on: 52e3540d670ce1ca
model:
  dim: 64
  lr: 0.000572
  l2: 0.0211
  margin: 0.309
  negatives: 1
