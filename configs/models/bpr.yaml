about:
  target: baselines.bpr:BPR
  group: baseline
  summary: Matrix factorisation with a pairwise loss
  uses_kg: false
  revision: 1
  informal_runs: 13
