# Validation recall@20 26.59%, in trial 5.
# model.neighbours=4 is at the low end of its range; a wider one may do better.
# model.layers=3 is at the high end of its range; a wider one may do better.
# model.weight_decay=0.0002 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lkgr
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.0012
  l2: 1.45e-07
  weight_decay: 0.0002
  layers: 3
  neighbours: 4
