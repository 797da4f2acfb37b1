# Validation recall@20 32.20%, in trial 15.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: 52e3540d670ce1ca
model:
  l2: 140.0
  kg_weight: 0.123
  dropout: 0.812
  relaxation: 0.381
