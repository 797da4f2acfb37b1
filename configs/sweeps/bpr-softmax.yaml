name: bpr-softmax
program: lecf-bench
command: ["${env}", "${program}", fit, --model, bpr, --data, book, --config, configs/recipes/softmax.yaml, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.dim: {value: 64}
  model.lr: {distribution: log_uniform_values, min: 5.0e-3, max: 0.1}
  model.temperature: {distribution: log_uniform_values, min: 0.07, max: 0.5}
  model.cosine: {values: [true, false]}
  model.l2: {values: [0.0, 3.0e-3, 0.03]}
