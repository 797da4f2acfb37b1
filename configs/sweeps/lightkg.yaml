name: lightkg
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lightkg, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.05}
  model.l2: {distribution: log_uniform_values, min: 1.0e-7, max: 3.0e-4}
  model.layers: {values: [1, 2, 3, 4]}
  model.user_contrast: {distribution: log_uniform_values, min: 1.0e-9, max: 1.0e-4}
  model.item_contrast: {distribution: log_uniform_values, min: 1.0e-9, max: 1.0e-4}
  model.negatives: {values: [1, 2, 5, 10]}
