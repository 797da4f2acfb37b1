# Validation recall@20 27.24%, in trial 6.
tuning_trials: 8
tuned_model: hyper-know
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.0029
  l2: 0.000169
  initial_weight: 0.01
