# Validation recall@20 32.05%, in trial 17.
# model.rank=16 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: chebycf
tuned_on: 52e3540d670ce1ca
model:
  flatness: 5.48
  rank: 16
  low_pass: 0.37
  degree_exponent: 0.188
