# Validation recall@20 15.21%, in trial 0.
tuning_trials: 16
tuned_model: lightgcn
tuned_on: '9cbe03d3faaa3c74'
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.02
  batch_size: 4096
  l2: 0.0
  loss: softmax
  margin: 0.1
  temperature: 0.2
  negatives: 256
  negative_power: 0.75
  user_balance: 1.0
  hide_edges: false
  lr_decay: 0.93
  walk_share: 1.0
  walks: 16
  walk_users: 0.4
  walk_entities: 1.0
  walk_prior: 0.7
  cosine: false
  layers: 3
label: lightgcn+recipe
