about:
  target: baselines.lkgr:LKGR
  group: baseline
  summary: Tangent-space attention on the hyperboloid
  uses_kg: true
  revision: 1
  informal_runs: 3
  published: {lr: 2.0e-3, layers: 2, l2: 1.0e-7, weight_decay: 1.0e-7}
