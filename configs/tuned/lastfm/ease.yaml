# Validation recall@20 38.13%, in trial 3.
tuning_trials: 8
tuned_model: ease
tuned_on: df004ac0d3f2f420
model:
  l2: 50.0
