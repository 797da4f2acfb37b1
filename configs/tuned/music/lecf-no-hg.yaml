# Validation recall@20 35.06%, in trial 1.
# model.init_boost=3.0 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-no-hg
tuned_on: 0c8f83788c9d977c
model:
  weight_decay: 0.0291
