# Validation recall@20 26.37%, in trial 6.
tuning_trials: 20
tuned_model: chebycf
tuned_on: fa698853c7f4a03e
model:
  flatness: 0.628
  low_pass: 0.135
  degree_exponent: 0.415
