# Validation recall@20 35.35%, in trial 14.
# model.lr=0.000209 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: hgcf
tuned_on: 0c8f83788c9d977c
model:
  dim: 64
  lr: 0.000209
  l2: 0.0313
  margin: 2.06
