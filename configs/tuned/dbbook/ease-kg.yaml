# Validation recall@20 29.17%, in trial 1.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: fa698853c7f4a03e
model:
  l2: 90.1
  kg_weight: 0.456
  dropout: 0.57
  relaxation: 0.798
