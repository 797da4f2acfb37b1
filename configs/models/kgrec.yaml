about:
  target: baselines.kgrec:KGRec
  group: reference
  summary: Attentive rationales for masking and contrast
  uses_kg: true
  revision: 1
  informal_runs: 4
  published: {lr: 8.0e-4, l2: 1.0e-5}
