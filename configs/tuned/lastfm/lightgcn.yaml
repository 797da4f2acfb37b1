# Validation recall@20 41.07%, in trial 14.
# model.lr=0.0189 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.0189
  batch_size: 4096
  l2: 0.00133
  loss: bpr
  margin: 0.1
  temperature: 0.1
  negatives: 256
  negative_power: 0.0
  user_balance: 0.0
  hide_edges: false
  lr_decay: 1.0
  walk_share: 0.0
  walks: 16
  walk_users: 0.4
  walk_entities: 1.0
  walk_prior: 0.7
  cosine: false
  layers: 3
