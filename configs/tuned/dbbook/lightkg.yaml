# Validation recall@20 29.69%, in trial 1.
# model.negatives=10 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lightkg
tuned_on: fa698853c7f4a03e
model:
  lr: 0.01
  l2: 5.0e-05
