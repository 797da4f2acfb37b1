# Validation recall@20 15.68%, in trial 19.
# model.l2=1610.0 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: ease-kg
tuned_on: 15bb1407322055ce
model:
  l2: 1610.0
  kg_weight: 0.514
  dropout: 0.139
  relaxation: 0.413
