# Validation recall@20 13.98%, in trial 11.
tuning_trials: 20
tuned_model: lecf-no-sa
tuned_on: 9cbe03d3faaa3c74
model:
  lr: 0.00118
  margin: 0.0506
  weight_decay: 0.00139
