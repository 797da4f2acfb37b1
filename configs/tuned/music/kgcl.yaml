# Validation recall@20 35.66%, in trial 2.
# model.interaction_drop=0.4 is at the high end of its range; a wider one may do better.
# model.kg_drop=0.3 is at the low end of its range; a wider one may do better.
# model.l2=0.01 is at the high end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: kgcl
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.00424
  l2: 0.01
  kg_drop: 0.3
  interaction_drop: 0.4
  contrast: 0.0622
  temperature: 0.758
