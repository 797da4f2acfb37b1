name: lkgr
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lkgr, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-8, max: 1.0e-4}
  model.neighbours: {values: [4, 8, 16]}
  model.layers: {values: [1, 2, 3]}
  model.weight_decay: {values: [0.0, 1.0e-7, 5.0e-7, 2.0e-6, 1.0e-5, 5.0e-5, 2.0e-4]}
