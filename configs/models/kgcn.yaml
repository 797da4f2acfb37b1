about:
  target: baselines.kgcn:KGCN
  group: baseline
  summary: User-specific convolution over sampled KG neighbours
  uses_kg: true
  revision: 1
patience: 24
trainer:
  check_val_every_n_epoch: 2
