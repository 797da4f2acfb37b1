# Validation recall@20 15.94%, in trial 13.
# model.negatives=10 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightkg
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00145
  l2: 1.11e-06
  user_contrast: 8.16e-08
  item_contrast: 1.06e-06
