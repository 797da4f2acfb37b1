name: lecf-plus-walks
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lecf-plus, --data, book, --config, configs/recipes/sparse.yaml, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-3, max: 0.02}
  model.temperature: {distribution: uniform, min: 0.18, max: 0.35}
  model.walk_users: {distribution: log_uniform_values, min: 0.3, max: 1.0}
  model.walk_prior: {distribution: log_uniform_values, min: 0.5, max: 1.5}
