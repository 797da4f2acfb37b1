# Validation recall@20 14.80%, in trial 11.
tuning_trials: 20
tuned_model: ials
tuned_on: 15bb1407322055ce
model:
  l2: 0.00644
  unobserved: 0.35
