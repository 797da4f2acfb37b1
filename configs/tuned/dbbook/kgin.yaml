# Validation recall@20 28.94%, in trial 19.
tuning_trials: 20
tuned_model: kgin
tuned_on: fa698853c7f4a03e
model:
  lr: 0.000619
  l2: 0.0101
  layers: 2
  edge_dropout: 0.3
