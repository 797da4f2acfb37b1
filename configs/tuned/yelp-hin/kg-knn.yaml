# Validation recall@20 8.92%, in trial 9.
tuning_trials: 10
tuned_model: kg-knn
tuned_on: 9202bb22ea539043
model:
  history_exponent: 0.524
  candidate_exponent: 0.31
  popularity: 0.0544
  kg_weight: 0.00114
  kg_popularity_exponent: 0.153
