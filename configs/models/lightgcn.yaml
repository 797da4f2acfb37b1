about:
  target: baselines.lightgcn:LightGCN
  group: reference
  summary: Linear propagation on the user-item graph
  uses_kg: false
  revision: 1
  published: {lr: 2.0e-3}
