# Random neighbours with uniform weights.
about:
  target: lecf.model:LECF
  group: ablation
  summary: LECF with random neighbours and uniform weights
  uses_kg: true
  revision: 1
  parent: lecf
model:
  attention: random
