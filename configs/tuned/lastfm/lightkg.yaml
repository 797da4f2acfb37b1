# Validation recall@20 40.64%, in trial 0.
# model.negatives=10 is at the high end of its range; a wider one may do better.
tuning_trials: 8
tuned_model: lightkg
tuned_on: df004ac0d3f2f420
