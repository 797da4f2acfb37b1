# Validation recall@20 33.17%, in trial 0.
tuning_trials: 8
tuned_model: lecf-plus
tuned_on: '52e3540d670ce1ca'
model:
  lr: 0.005
  batch_size: 4096
  cf_layers: 1
  neighbours: 32
  cf_layer_zero: true
  init_scale: 0.01
  weight_lr: 0.003
