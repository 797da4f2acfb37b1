about:
  target: baselines.item_knn:ItemKNN
  group: reference
  summary: Co-occurrence and popularity
  uses_kg: false
  revision: 1
  trained: false
  exact: true
