# Validation recall@20 8.23%, in trial 6.
tuning_trials: 20
tuned_model: chebycf
tuned_on: 9202bb22ea539043
model:
  flatness: 0.628
  low_pass: 0.135
  degree_exponent: 0.415
