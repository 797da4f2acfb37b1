# Validation recall@20 35.78%, in trial 16.
# model.layers=4 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: xsimgcl
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00755
  layers: 4
  contrast: 0.0241
  temperature: 0.236
  noise: 0.0504
