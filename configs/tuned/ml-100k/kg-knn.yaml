# Validation recall@20 31.90%, in trial 26.
tuning_trials: 40
patience: 60
trainer:
  max_epochs: 1000
model:
  user_exponent: 0.5
  history_exponent: 0.331
  candidate_exponent: 0.595
  popularity: 0.0104
  kg_weight: 0.00114
  entity_exponent: 1.0
  kg_popularity_exponent: 0.354
