# Validation recall@20 29.23%, in trial 3.
tuning_trials: 8
tuned_model: kgat
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.00708
  l2: 0.00879
  dropout: 0.2
