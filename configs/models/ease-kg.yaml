about:
  target: baselines.ease:EASE
  group: reference
  summary: EASE with the graph as side information
  uses_kg: true
  revision: 1
  trained: false
  exact: true
model:
  kg_weight: 0.5
