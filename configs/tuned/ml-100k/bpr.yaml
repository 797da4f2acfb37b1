# Validation recall@20 32.18%, in trial 19.
tuning_trials: 20
tuned_model: bpr
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00392
  l2: 0.0214
