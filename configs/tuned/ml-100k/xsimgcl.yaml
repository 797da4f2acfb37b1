# Validation recall@20 32.05%, in trial 19.
tuning_trials: 20
tuned_model: xsimgcl
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.000691
  contrast: 0.0594
  temperature: 0.614
  noise: 0.0339
