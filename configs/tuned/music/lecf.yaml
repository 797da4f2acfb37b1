# Validation recall@20 34.96%, in trial 1.
# model.init_boost=3.0 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.0026
  margin: 0.178
  init_boost: 3.0
  weight_decay: 0.0152
