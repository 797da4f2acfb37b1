# Validation recall@20 28.08%, in trial 19.
# model.lr=0.00107 is at the low end of its range; a wider one may do better.
# model.neighbours=16 is at the high end of its range; a wider one may do better.
# model.weight_decay=0.0002 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lkgr
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00107
  l2: 5.87e-08
  weight_decay: 0.0002
  layers: 2
  neighbours: 16
