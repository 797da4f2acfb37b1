name: hgcf
program: lecf-bench
command: ["${env}", "${program}", fit, --model, hgcf, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 30
early_terminate: {type: hyperband, min_iter: 15, eta: 2}
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 3.0e-4, max: 5.0e-3}
  model.l2: {distribution: log_uniform_values, min: 3.0e-4, max: 0.03}
  model.margin: {distribution: log_uniform_values, min: 0.05, max: 1.0}
  model.layers: {values: [2, 3, 4]}
