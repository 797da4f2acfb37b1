# A start for lecf-plus where most users have a few items: lean on the KG, and train on walks.
model:
  init_boost: 1.0
  walk_share: 1.0
  user_balance: 1.0
  temperature: 0.2
  lr: 0.01
  batch_size: 4096
