name: ease-relaxed
program: lecf-bench
command: ["${env}", "${program}", fit, --model, ease, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.l2: {distribution: log_uniform_values, min: 10.0, max: 2000.0}
  model.dropout: {distribution: uniform, min: 0.0, max: 0.9}
  model.relaxation: {distribution: uniform, min: 0.0, max: 0.9}
