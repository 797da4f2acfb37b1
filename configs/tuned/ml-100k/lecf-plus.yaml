# Validation recall@20 33.35%, in trial 14.
tuning_trials: 20
tuned_model: lecf-plus
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.005
  batch_size: 4096
  temperature: 0.265
  user_balance: 0.416
  cf_layers: 1
  neighbours: 32
  cf_layer_zero: true
  init_scale: 0.01
  weight_lr: 0.003
