# Validation recall@20 31.41%, in trial 17.
tuning_trials: 20
tuned_model: kgnn-ls
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00365
  l2: 2.63e-05
  smoothing: 0.215
