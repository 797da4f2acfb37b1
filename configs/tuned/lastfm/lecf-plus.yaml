# Validation recall@20 41.15%, in trial 12.
tuning_trials: 20
tuned_model: lecf-plus
tuned_on: df004ac0d3f2f420
model:
  lr: 0.00263
  temperature: 0.27
  user_balance: 0.469
