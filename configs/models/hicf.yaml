about:
  target: baselines.hicf:HICF
  group: reference
  summary: HGCF with hard negatives and an adaptive margin
  uses_kg: false
  revision: 1
  published: {l2: 1.0e-3, margin: 0.5, layers: 3}
