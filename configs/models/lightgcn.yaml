about:
  target: baselines.lightgcn:LightGCN
  group: reference
  summary: Linear propagation on the user-item graph
  uses_kg: false
  revision: 1
trainer:
  check_val_every_n_epoch: 2
