# Validation recall@20 8.48%, in trial 9.
tuning_trials: 10
tuned_model: ials
tuned_on: 9202bb22ea539043
model:
  l2: 0.0205
  unobserved: 0.00351
