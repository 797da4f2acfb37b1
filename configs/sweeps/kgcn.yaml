name: kgcn
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgcn, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-7, max: 1.0e-4}
  model.neighbours: {values: [4, 8]}  # 16 in three layers would cost more than all other trials
  model.layers: {values: [1, 2, 3]}
