# Validation recall@20 32.05%, in trial 18.
tuning_trials: 20
tuned_model: hgcf
tuned_on: 52e3540d670ce1ca
model:
  dim: 64
  lr: 0.00303
  l2: 0.00726
  layers: 1
  margin: 0.7
