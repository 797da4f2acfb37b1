# Validation recall@20 8.83%, in trial 19.
# model.dropout=0.893 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: 9202bb22ea539043
model:
  l2: 216.0
  kg_weight: 0.769
  dropout: 0.893
  relaxation: 0.0467
