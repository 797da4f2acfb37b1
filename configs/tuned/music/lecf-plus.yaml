# Validation recall@20 35.71%, in trial 11.
# model.temperature=0.204 is at the low end of its range; a wider one may do better.
# model.user_balance=0.21 is at the low end of its range; a wider one may do better.
tuning_trials: 20
tuned_model: lecf-plus
tuned_on: 0c8f83788c9d977c
model:
  lr: 0.0168
  temperature: 0.204
  user_balance: 0.21
