# Validation recall@20 14.82%, in trial 16.
# model.rank=512 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: chebycf
tuned_on: 15bb1407322055ce
model:
  flatness: 11.8
  rank: 512
  low_pass: 0.21
  degree_exponent: 0.0999
