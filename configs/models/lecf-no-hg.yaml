# The same model in Euclidean space, trained by Adam.
about:
  target: lecf.model:LECF
  group: ablation
  summary: LECF in Euclidean space
  uses_kg: true
  revision: 1
  parent: lecf
model:
  space: euclidean
