# Validation recall@20 34.20%, in trial 2.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: 0c8f83788c9d977c
model:
  l2: 94.9
  kg_weight: 0.842
  dropout: 0.792
  relaxation: 0.782
