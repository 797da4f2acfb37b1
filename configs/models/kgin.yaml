about:
  target: baselines.kgin:KGIN
  group: reference
  summary: User intents and relational paths
  uses_kg: true
  revision: 1
  published: {lr: 8.0e-4, l2: 1.0e-5}
