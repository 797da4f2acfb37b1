about:
  target: lecf.model:LECF
  group: lecf
  summary: Lorentz-equivariant collaborative filtering
  uses_kg: true
  revision: 1
  informal_runs: 11
