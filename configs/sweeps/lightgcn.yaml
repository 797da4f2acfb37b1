name: lightgcn
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lightgcn, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-5, max: 0.1}
  model.layers: {values: [1, 2, 3, 4]}
