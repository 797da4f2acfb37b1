# Validation recall@20 33.03%, in trial 19.
# model.lr=0.00116 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightkg
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00116
  l2: 6.92e-05
  layers: 1
  negatives: 2
  user_contrast: 2.16e-08
  item_contrast: 5.05e-09
