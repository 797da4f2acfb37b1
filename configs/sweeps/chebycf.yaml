name: chebycf
program: lecf-bench
command: ["${env}", "${program}", fit, --model, chebycf, --data, book, "${args_no_hyphens}"]
method: bayes
metric: {name: valid/best_recall@20, goal: maximize, impute: latest}
run_cap: 20
parameters:
  model.flatness: {distribution: log_uniform_values, min: 0.5, max: 20.0}
  model.rank: {values: [16, 32, 64, 128, 256, 512]}
  model.low_pass: {distribution: uniform, min: 0.0, max: 0.8}
  model.degree_exponent: {distribution: uniform, min: 0.0, max: 0.7}
