# Validation recall@20 14.63%, in trial 0.
tuning_trials: 40
tuned_model: item-knn
tuned_on: 9cbe03d3faaa3c74
