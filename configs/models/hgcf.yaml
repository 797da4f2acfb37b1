about:
  target: baselines.hgcf:HGCF
  group: reference
  summary: Tangent-space propagation on the hyperboloid
  uses_kg: false
  revision: 1
  published: {lr: 1.0e-3, l2: 1.0e-3, margin: 0.2}
