name: kgat
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgat, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-4, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-6, max: 0.3}
  model.dropout: {values: [0.0, 0.1, 0.2, 0.3]}
