# Validation recall@20 35.09%, in trial 14.
# model.init_boost=3.0 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-no-s1
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00411
  margin: 0.25
  weight_decay: 0.0108
