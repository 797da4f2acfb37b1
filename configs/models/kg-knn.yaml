about:
  target: baselines.kg_knn:KGKNN
  group: reference
  summary: Shared KG neighbours on top of item-knn
  uses_kg: true
  trained: false
