# Validation recall@20 32.92%, in trial 17.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00192
  l2: 0.00581
  layers: 2
