# Validation recall@20 11.41%, in trial 5.
# model.degree_exponent=0.69 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: chebycf
tuned_on: 9cbe03d3faaa3c74
model:
  flatness: 1.43
  rank: 32
  low_pass: 0.0587
  degree_exponent: 0.69
