# Validation recall@20 8.80%, in trial 4.
tuning_trials: 8
tuned_model: kgnn-ls
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.00272
  l2: 4.44e-05
  neighbours: 4
  smoothing: 0.0208
