about:
  target: baselines.ckan:CKAN
  group: baseline
  summary: Attention over sampled triple sets of users and items
  uses_kg: true
patience: 30
