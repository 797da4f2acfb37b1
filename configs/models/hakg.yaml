about:
  target: baselines.hakg:HAKG
  group: baseline
  summary: Gated hyperbolic aggregation with a cone loss
  uses_kg: true
trainer:
  check_val_every_n_epoch: 2
