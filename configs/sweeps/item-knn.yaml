name: item-knn
program: lecf-bench
command: ["${env}", "${program}", fit, --model, item-knn, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.user_exponent: {distribution: uniform, min: 0.0, max: 1.0}
  model.history_exponent: {distribution: uniform, min: 0.0, max: 1.0}
  model.candidate_exponent: {distribution: uniform, min: 0.0, max: 0.8}
  model.popularity: {distribution: log_uniform_values, min: 1.0e-3, max: 10.0}
