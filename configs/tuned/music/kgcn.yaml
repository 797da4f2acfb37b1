# Validation recall@20 31.35%, in trial 12.
# model.neighbours=8 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgcn
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00304
  l2: 2.53e-05
