about:
  target: baselines.hyper_know:HyperKnow
  group: baseline
  summary: "Poincar\xE9 embeddings with a KG regulariser"
  uses_kg: true
  revision: 1
