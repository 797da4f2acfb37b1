# Validation recall@20 27.02%, in trial 14.
# model.unobserved=0.00144 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ials
tuned_on: fa698853c7f4a03e
model:
  l2: 0.0504
  unobserved: 0.00144
