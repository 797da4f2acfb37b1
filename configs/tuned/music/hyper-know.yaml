# Validation recall@20 30.72%, in trial 2.
# model.initial_weight=0.9 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hyper-know
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00357
  l2: 0.00789
  initial_weight: 0.9
