name: lecf-paths
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lecf-paths, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 2.0e-3, max: 0.02}
  model.temperature: {distribution: uniform, min: 0.2, max: 0.45}
  model.user_balance: {distribution: uniform, min: 0.2, max: 0.9}
  model.cf_layers: {values: [1, 2]}
  model.network_lr: {distribution: log_uniform_values, min: 3.0e-3, max: 0.04}
