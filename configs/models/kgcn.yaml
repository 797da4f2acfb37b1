about:
  target: baselines.kgcn:KGCN
  group: baseline
  summary: User-specific convolution over sampled KG neighbours
  uses_kg: true
  revision: 1
  published: {lr: 1.6e-3, layers: 3}
