# No transformation in Eq. 14.
about:
  target: lecf.model:LECF
  group: ablation
  summary: LECF without the boost toward the KG
  uses_kg: false
  revision: 1
  parent: lecf
model:
  transform: none
