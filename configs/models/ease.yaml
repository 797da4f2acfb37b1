about:
  target: baselines.ease:EASE
  group: reference
  summary: Closed-form item-item regression
  uses_kg: false
  revision: 2
  trained: false
  exact: true
