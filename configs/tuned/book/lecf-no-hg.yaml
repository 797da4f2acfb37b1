# Validation recall@20 14.16%, in trial 11.
# model.init_boost=3.0 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-no-hg
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00139
  margin: 0.0546
  init_boost: 3.0
  weight_decay: 0.00344
