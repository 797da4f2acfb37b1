# Validation recall@20 31.67%, in trial 6.
tuning_trials: 8
tuned_model: hgcf
tuned_on: '52e3540d670ce1ca'
model:
  dim: 64
  lr: 0.00347
  l2: 0.000302
  layers: 2
  margin: 0.665
