about:
  target: baselines.lkgr:LKGR
  group: baseline
  summary: Tangent-space attention on the hyperboloid
  uses_kg: true
  revision: 1
patience: 30
