about:
  target: baselines.cke:CKE
  group: baseline
  summary: BPR with TransR entity vectors
  uses_kg: true
  revision: 1
patience: 30
