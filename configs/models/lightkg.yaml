about:
  target: baselines.lightkg:LightKG
  group: reference
  summary: LightGCN on the joint graph, with a scalar for each relation
  uses_kg: true
  revision: 1
  informal_runs: 1
  published: {lr: 0.01, l2: 5.0e-5}
