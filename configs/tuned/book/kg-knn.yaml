# Validation recall@20 17.82%, in trial 0.
tuning_trials: 100
tuned_model: kg-knn
tuned_on: 9cbe03d3faaa3c74
