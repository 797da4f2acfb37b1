about:
  target: baselines.ials:IALS
  group: reference
  summary: Alternating least squares on all pairs
  uses_kg: false
  revision: 1
  trained: false
  published: {l2: 0.007, unobserved: 0.3}
