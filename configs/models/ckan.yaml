about:
  target: baselines.ckan:CKAN
  group: baseline
  summary: Attention over sampled triple sets of users and items
  uses_kg: true
  revision: 1
  published: {lr: 4.0e-3, layers: 2}
