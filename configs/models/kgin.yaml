about:
  target: baselines.kgin:KGIN
  group: reference
  summary: User intents and relational paths
  uses_kg: true
  revision: 1
trainer:
  check_val_every_n_epoch: 2
