# Validation recall@20 28.44%, in trial 17.
# model.lr=0.00987 is at the high end of its range; a wider one may do better.
# model.init_boost=-2.0 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-no-sa
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00987
  margin: 0.0405
  init_boost: -2.0
  weight_decay: 0.0106
