about:
  target: lecf.paths.kg_paths:KGPaths
  group: lecf
  summary: A small network over exact path sums
  uses_kg: true
  kg_optional: true
  revision: 1
  informal_runs: 119
  trained: false
