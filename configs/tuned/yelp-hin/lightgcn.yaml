# Validation recall@20 10.28%, in trial 2.
# model.layers=4 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: 9202bb22ea539043
model:
  lr: 0.00357
  l2: 0.00789
  layers: 4
