about:
  target: baselines.hgcf:HGCF
  group: reference
  summary: Tangent-space propagation on the hyperboloid
  uses_kg: false
  revision: 1
patience: 90
trainer:
  check_val_every_n_epoch: 5
