# Validation recall@20 14.82%, in trial 18.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: 9cbe03d3faaa3c74
model:
  l2: 198.0
  kg_weight: 1.04
  dropout: 0.654
  relaxation: 0.707
