# Validation recall@20 29.35%, in trial 6.
tuning_trials: 20
tuned_model: hyper-know
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00165
  l2: 1.77e-05
  initial_weight: 0.5
