name: kgin
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgin, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-4, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-6, max: 0.1}
  model.layers: {values: [1, 2, 3]}
  model.edge_dropout: {values: [0.1, 0.3, 0.5]}
