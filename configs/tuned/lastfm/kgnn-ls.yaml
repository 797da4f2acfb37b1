# Validation recall@20 30.87%, in trial 0.
tuning_trials: 2
tuned_model: kgnn-ls
tuned_on: df004ac0d3f2f420
model:
  layers: 2
  neighbours: 4
