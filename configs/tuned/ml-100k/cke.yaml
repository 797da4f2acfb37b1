# Validation recall@20 31.56%, in trial 5.
tuning_trials: 8
tuned_model: cke
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.00359
  l2: 0.0206
  kg_weight: 0.152
