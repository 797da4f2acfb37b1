# Validation recall@20 34.88%, in trial 0.
# model.neighbours=8 is at the high end of its range; a wider one may do better.
tuning_trials: 3
tuned_model: kgcn
tuned_on: df004ac0d3f2f420
