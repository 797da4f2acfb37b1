name: xsimgcl
program: lecf-bench
command: ["${env}", "${program}", fit, --model, xsimgcl, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-4, max: 0.02}
  model.contrast: {distribution: log_uniform_values, min: 3.0e-3, max: 1.0}
  model.noise: {distribution: log_uniform_values, min: 0.01, max: 0.5}
  model.temperature: {distribution: log_uniform_values, min: 0.1, max: 1.0}
  model.layers: {values: [1, 2, 3, 4]}
