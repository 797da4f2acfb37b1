# Validation recall@20 32.50%, in trial 17.
# model.init_boost=-2.0 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-no-hg
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00199
  margin: 0.0894
  init_boost: -2.0
  weight_decay: 0.125
