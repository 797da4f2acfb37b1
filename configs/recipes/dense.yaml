# A start for lecf-plus where users have dozens of items: one layer, and free points that count.
model:
  cf_layers: 1
  cf_layer_zero: true
  neighbours: 32
  init_scale: 0.01
  lr: 0.005
  weight_lr: 0.003
  batch_size: 4096
