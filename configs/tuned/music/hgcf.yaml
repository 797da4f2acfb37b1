# Validation recall@20 33.41%, in trial 3.
tuning_trials: 8
tuned_model: hgcf
tuned_on: '0c8f83788c9d977c'
model:
  dim: 64
  lr: 0.00189
  l2: 0.0281
  layers: 4
  margin: 0.439
