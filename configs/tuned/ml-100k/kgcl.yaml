# Validation recall@20 32.34%, in trial 9.
tuning_trials: 20
tuned_model: kgcl
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00455
  l2: 0.0001
  interaction_drop: 0.2
  contrast: 0.00302
  temperature: 0.264
