name: kgcl
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgcl, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.03}
  model.contrast: {distribution: log_uniform_values, min: 1.0e-3, max: 0.3}
  model.temperature: {distribution: log_uniform_values, min: 0.1, max: 1.0}
  model.interaction_drop: {values: [0.05, 0.1, 0.2, 0.4]}
  model.kg_drop: {values: [0.3, 0.5, 0.7]}
  model.l2: {values: [0.0, 1.0e-4, 1.0e-3, 0.01]}
