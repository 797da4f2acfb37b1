name: kg-paths
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kg-paths, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.network_lr: {distribution: log_uniform_values, min: 3.0e-3, max: 0.04}
  model.network_decay: {distribution: log_uniform_values, min: 5.0e-3, max: 0.5}
  model.hidden: {values: [16, 32, 64]}
  model.passes: {values: [4, 8, 16]}
