# Validation recall@20 39.48%, in trial 15.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: df004ac0d3f2f420
model:
  l2: 75.2
  kg_weight: 0.129
  dropout: 0.737
  relaxation: 0.656
