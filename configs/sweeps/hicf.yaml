name: hicf
program: lecf-bench
command: ["${env}", "${program}", fit, --model, hicf, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 2.0e-4, max: 5.0e-3}
  model.l2: {distribution: log_uniform_values, min: 1.0e-4, max: 0.3}
  model.margin: {distribution: log_uniform_values, min: 0.1, max: 10.0}
  model.layers: {values: [1, 2, 3, 4, 5, 6]}
  model.negatives: {values: [1, 3, 6, 12, 30, 70]}
