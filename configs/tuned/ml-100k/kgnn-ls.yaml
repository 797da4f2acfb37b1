# Validation recall@20 30.62%, in trial 17.
# model.l2=8.6e-05 is at the high end of its range; a wider one may do better.
# model.neighbours=16 is at the high end of its range; a wider one may do better.
# model.smoothing=0.812 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgnn-ls
tuned_on: 52e3540d670ce1ca
model:
  lr: 0.00194
  l2: 8.6e-05
  neighbours: 16
  smoothing: 0.812
# Not from the sweep: these settings climb in steps, and the usual rule stops them on one.
patience: 200
trainer:
  max_epochs: 3000
