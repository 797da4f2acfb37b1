# Validation recall@20 93.45%, in trial 3.
# model.l2=0.277 is at the high end of its range; a wider one may do better.
tuning_trials: 5
tuned_model: bpr
tuned_on: fa5cb34b74464b77
trainer:
  max_epochs: 24
model:
  dim: 64
  lr: 0.0164
  batch_size: 2048
  l2: 0.277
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
