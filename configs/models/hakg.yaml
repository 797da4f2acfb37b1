about:
  target: baselines.hakg:HAKG
  group: baseline
  summary: Gated hyperbolic aggregation with a cone loss
  uses_kg: true
  revision: 1
  published: {lr: 1.0e-3}
