name: ease
program: lecf-bench
command: ["${env}", "${program}", fit, --model, ease, --data, book, "${args_no_hyphens}"]
method: grid
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 8
parameters:
  model.l2: {values: [10.0, 25.0, 50.0, 100.0, 200.0, 400.0, 800.0, 2000.0]}
