name: lkgr
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lkgr, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 30
early_terminate: {type: hyperband, min_iter: 10, eta: 2}
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-8, max: 1.0e-4}
  model.neighbours: {values: [4, 8, 16]}
