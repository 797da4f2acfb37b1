name: bpr
program: lecf-bench
command: ["${env}", "${program}", fit, --model, bpr, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize}
run_cap: 30
early_terminate: {type: hyperband, min_iter: 10, eta: 2}
parameters:
  model.lr: {distribution: log_uniform_values, min: 5.0e-4, max: 2.0e-2}
  model.l2: {distribution: log_uniform_values, min: 1.0e-5, max: 1.0e-1}
