name: hyper-know
program: lecf-bench
command: ["${env}", "${program}", fit, --model, hyper-know, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-5, max: 0.1}
  model.initial_weight: {values: [0.01, 0.1, 0.5, 0.9]}
