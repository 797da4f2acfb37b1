# Validation recall@20 9.73%, in trial 13.
# model.l2=0.234 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ials
tuned_on: 9cbe03d3faaa3c74
model:
  l2: 0.234
  unobserved: 0.954
