about:
  target: baselines.xsimgcl:XSimGCL
  group: reference
  summary: LightGCN with noise and a contrast across layers
  uses_kg: false
  revision: 1
  informal_runs: 2
  published: {lr: 1.0e-3}
