name: kgrec
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgrec, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-4, max: 0.03}
  model.l2: {distribution: log_uniform_values, min: 1.0e-6, max: 0.1}
  model.contrast: {distribution: log_uniform_values, min: 1.0e-3, max: 1.0}
  model.temperature: {distribution: uniform, min: 0.1, max: 1.0}
  model.view_drop: {distribution: uniform, min: 0.4, max: 0.8}
  model.masked: {values: [128, 256, 512, 1024]}
  model.edge_dropout: {values: [0.1, 0.3, 0.5]}
