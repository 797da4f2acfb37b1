# Validation recall@20 37.43%, in trial 16.
tuning_trials: 20
tuned_model: chebycf
tuned_on: df004ac0d3f2f420
model:
  flatness: 1.15
  low_pass: 0.422
  degree_exponent: 0.425
