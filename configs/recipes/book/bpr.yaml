# Validation recall@20 13.11%, in trial 2.
tuning_trials: 16
tuned_model: bpr
tuned_on: '9cbe03d3faaa3c74'
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0178
  batch_size: 4096
  l2: 0.0
  loss: softmax
  margin: 0.1
  temperature: 0.291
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
label: bpr+recipe
