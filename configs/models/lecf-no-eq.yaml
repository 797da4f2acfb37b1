# Eq. 22: raw coordinates go into the edge MLP.
about:
  target: lecf.model:LECF
  group: ablation
  summary: LECF with raw coordinates in its messages
  uses_kg: true
  revision: 1
  parent: lecf
model:
  message: coordinates
