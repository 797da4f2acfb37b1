model:
  kg_layers: 2
  cf_layers: 2
  kg_layer_zero: false
  init_boost: 2.0
  radial: true
  degree_attention: true
  hide_edges: true
  loss: softmax
  optimizer: adam
  lr: 0.001
  weight_decay: 0.0
  weight_lr: 0.03
  batch_size: 4096
patience: 8
