# A start for lecf-plus where users have dozens of items: one layer, and free points that count.
model:
  cf_layers: 1
  cf_layer_zero: true
  cf_omega: 2.0
  neighbours: 32
  lr: 0.01
  batch_size: 4096
