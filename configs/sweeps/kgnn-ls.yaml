name: kgnn-ls
program: lecf-bench
command: ["${env}", "${program}", fit, --model, kgnn-ls, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-7, max: 1.0e-4}
  model.neighbours: {values: [4, 8, 16]}
  model.smoothing: {distribution: log_uniform_values, min: 0.01, max: 1.0}
  model.layers: {values: [1, 2]}  # the authors take one on Last.FM and MovieLens, and two on Book-Crossing
