# Validation recall@20 39.69%, in trial 16.
tuning_trials: 20
tuned_model: ials
tuned_on: df004ac0d3f2f420
model:
  l2: 0.0652
  unobserved: 0.00381
