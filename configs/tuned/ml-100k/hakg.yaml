# Validation recall@20 31.59%, in trial 1.
# model.lr=0.001 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hakg
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.001
