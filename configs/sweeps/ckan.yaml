name: ckan
program: lecf-bench
command: ["${env}", "${program}", fit, --model, ckan, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 1.0e-3, max: 0.02}
  model.l2: {distribution: log_uniform_values, min: 1.0e-7, max: 1.0e-4}
  model.user_triples: {values: [8, 16, 32]}
  model.item_triples: {values: [16, 32, 64]}
  model.layers: {values: [1, 2, 3]}
