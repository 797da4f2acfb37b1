# Validation recall@20 39.13%, in trial 1.
# model.lr=0.001 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: cke
tuned_on: df004ac0d3f2f420
model:
  lr: 0.001
