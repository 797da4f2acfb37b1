about:
  target: baselines.hakg:HAKG
  group: baseline
  summary: Gated hyperbolic aggregation with a cone loss
  uses_kg: true
  revision: 1
trainer:
  check_val_every_n_epoch: 2
