# Validation recall@20 31.85%, in trial 11.
# model.kg_weight=0.000109 is at the low end of its range; a wider one may do better.
tuning_trials: 40
tuned_model: kg-knn
tuned_on: 52e3540d670ce1ca
model:
  user_exponent: 0.724
  history_exponent: 0.416
  candidate_exponent: 0.551
  popularity: 0.00365
  kg_weight: 0.000109
  kg_popularity_exponent: 0.0113
