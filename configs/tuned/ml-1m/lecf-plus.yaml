# ml-100k's settings, with batches eight times as large. Nothing has been tuned on this data.
model:
  lr: 0.005
  batch_size: 32768
  cf_layers: 1
  neighbours: 32
  cf_layer_zero: true
  init_scale: 0.01
  weight_lr: 0.003
