# Validation recall@20 32.26%, in trial 11.
tuning_trials: 20
tuned_model: cke
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00176
  l2: 0.0179
  kg_weight: 0.945
