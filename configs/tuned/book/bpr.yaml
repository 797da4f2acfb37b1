# Validation recall@20 10.23%, in trial 15.
tuning_trials: 20
tuned_model: bpr
tuned_on: 9cbe03d3faaa3c74
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0224
  batch_size: 8192
  l2: 0.0936
  loss: bpr
  margin: 0.1
  temperature: 0.1
  negatives: 256
  negative_power: 0.0
  user_balance: 0.0
  hide_edges: false
  lr_decay: 0.97
  walk_share: 0.0
  walks: 16
  walk_users: 0.4
  walk_entities: 1.0
  walk_prior: 0.7
  cosine: false
