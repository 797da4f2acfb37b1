# No distance in Eq. 13.
about:
  target: lecf.model:LECF
  group: ablation
  summary: LECF without the distance in its messages
  uses_kg: true
  revision: 1
  parent: lecf
model:
  message: none
