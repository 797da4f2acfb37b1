about:
  target: baselines.lkgr:LKGR
  group: baseline
  summary: Tangent-space attention on the hyperboloid
  uses_kg: true
patience: 30
