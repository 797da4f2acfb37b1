# Validation recall@20 8.13%, in trial 2.
tuning_trials: 8
tuned_model: ease
tuned_on: 9202bb22ea539043
model:
  l2: 400.0
