about:
  target: baselines.kgnn_ls:KGNNLS
  group: baseline
  summary: KGCN with label smoothing
  uses_kg: true
  revision: 1
patience: 24
trainer:
  check_val_every_n_epoch: 2
