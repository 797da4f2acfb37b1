name: lecf-no-s1
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lecf-no-s1, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.01}
  model.weight_decay: {distribution: log_uniform_values, min: 1.0e-3, max: 0.1}
  model.margin: {distribution: log_uniform_values, min: 0.03, max: 0.5}
  model.init_boost: {values: [-2.0, 0.0, 1.5, 3.0]}
