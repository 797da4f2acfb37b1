name: bpr
program: lecf-bench
command: ["${env}", "${program}", fit, --model, bpr, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 2.0e-3, max: 0.05}
  model.l2: {distribution: log_uniform_values, min: 1.0e-3, max: 0.3}
