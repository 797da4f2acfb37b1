about:
  target: baselines.kg_knn:KGKNN
  group: reference
  summary: Shared KG neighbours on top of item-knn
  uses_kg: true
  revision: 1
  trained: false
  exact: true
