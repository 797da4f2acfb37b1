# Validation recall@20 41.07%, in trial 14.
# model.lr=0.0189 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightgcn
tuned_on: df004ac0d3f2f420
model:
  lr: 0.0189
  l2: 0.00133
