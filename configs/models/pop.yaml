about:
  target: baselines.pop:Pop
  group: reference
  summary: Training popularity
  uses_kg: false
  revision: 1
  trained: false
  exact: true
