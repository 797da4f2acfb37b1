# Validation recall@20 9.46%, in trial 18.
tuning_trials: 20
tuned_model: ials
tuned_on: 9202bb22ea539043
model:
  l2: 0.0254
  unobserved: 0.00487
