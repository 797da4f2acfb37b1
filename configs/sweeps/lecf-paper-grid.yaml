# Section 5.2.2 of the paper. Its "aggregation order" is read as the number of LECF layers.
name: lecf-paper-grid
program: lecf-bench
command: ["${env}", "${program}", fit, --model, lecf, --data, book, "${args_no_hyphens}"]
method: grid
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 560
parameters:
  model.dim: {value: 64}
  model.l2: {values: [0.01, 1.0e-3, 1.0e-4, 1.0e-5, 1.0e-6]}
  model.cf_layers: {values: [2, 3, 4, 5, 6, 7, 8]}
  model.lr: {values: [0.05, 0.01, 5.0e-3, 1.0e-3]}
  model.weight_decay: {values: [0.01, 1.0e-3, 1.0e-4, 1.0e-5]}
