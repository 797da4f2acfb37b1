about:
  target: baselines.kgat:KGAT
  group: baseline
  summary: Attention over the joint graph, alternating with TransR
  uses_kg: true
  revision: 1
  published: {lr: 8.0e-4, l2: 1.0e-5}
