# Validation recall@20 29.23%, in trial 3.
tuning_trials: 8
model:
  lr: 0.00708
  l2: 0.00879
  dropout: 0.2
