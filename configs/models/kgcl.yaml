about:
  target: baselines.kgcl:KGCL
  group: reference
  summary: Contrast of views that the graph guides
  uses_kg: true
  revision: 1
  published: {lr: 2.0e-3}
