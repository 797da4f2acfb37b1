# Validation recall@20 40.64%, in trial 16.
tuning_trials: 20
tuned_model: lecf
tuned_on: df004ac0d3f2f420
model:
  lr: 0.00534
  margin: 0.0671
  init_boost: 0.0
  weight_decay: 0.00689
