about:
  target: baselines.lightgcn:LightGCN
  group: reference
  summary: Linear propagation on the user-item graph
  uses_kg: false
trainer:
  check_val_every_n_epoch: 2
