about:
  target: baselines.kgat:KGAT
  group: baseline
  summary: Attention over the joint graph, alternating with TransR
  uses_kg: true
  revision: 1
trainer:
  check_val_every_n_epoch: 2
