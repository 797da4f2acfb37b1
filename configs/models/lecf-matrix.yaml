# Eq. 17 as printed: a free matrix for each edge.
about:
  target: lecf.model:LECF
  group: lecf
  summary: LECF with the free matrix of Eq. 17; not equivariant
  uses_kg: true
  revision: 1
  parent: lecf
model:
  transform: matrix
