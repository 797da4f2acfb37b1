about:
  target: baselines.cke:CKE
  group: baseline
  summary: BPR with TransR entity vectors
  uses_kg: true
patience: 30
