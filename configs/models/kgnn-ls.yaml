about:
  target: baselines.kgnn_ls:KGNNLS
  group: baseline
  summary: KGCN with label smoothing
  uses_kg: true
  revision: 1
  informal_runs: 8
  published: {lr: 1.6e-3}
