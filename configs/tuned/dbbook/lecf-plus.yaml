# Validation recall@20 27.99%, in trial 19.
tuning_trials: 20
tuned_model: lecf-plus
tuned_on: fa698853c7f4a03e
model:
  lr: 0.00618
  temperature: 0.274
  user_balance: 0.341
  hide_edges: true
