# Validation recall@20 32.24%, in trial 11.
# model.l2=1.76e-06 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgin
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.000702
  l2: 1.76e-06
  layers: 1
  edge_dropout: 0.3
