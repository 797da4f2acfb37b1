about:
  target: baselines.ckan:CKAN
  group: baseline
  summary: Attention over sampled triple sets of users and items
  uses_kg: true
  revision: 1
patience: 30
