# Validation recall@20 26.55%, in trial 11.
# model.lr=0.00963 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf
tuned_on: fa698853c7f4a03e
model:
  lr: 0.00963
  margin: 0.054
  weight_decay: 0.064
