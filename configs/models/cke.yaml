about:
  target: baselines.cke:CKE
  group: baseline
  summary: BPR with TransR entity vectors
  uses_kg: true
  revision: 1
  published: {lr: 1.0e-3}
