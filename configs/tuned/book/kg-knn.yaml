# Validation recall@20 17.82%, in trial 0.
tuning_trials: 40
patience: 60
trainer:
  max_epochs: 1000
model:
  user_exponent: 0.5
  history_exponent: 0.5
  candidate_exponent: 0.0
  popularity: 1.0
  kg_weight: 1.0
  entity_exponent: 1.0
  kg_popularity_exponent: 0.5
