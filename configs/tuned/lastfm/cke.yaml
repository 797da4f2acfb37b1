# Validation recall@20 39.13%, in trial 1.
# model.lr=0.001 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: cke
tuned_on: df004ac0d3f2f420
trainer:
  max_epochs: 1000
model:
  dim: 64
  lr: 0.001
  batch_size: 2048
  l2: 0.01
  relation_dim: 64
  kg_weight: 1.0
