# Validation recall@20 30.99%, in trial 3.
tuning_trials: 8
model:
  lr: 0.00708
  l2: 0.00879
  dropout: 0.2
