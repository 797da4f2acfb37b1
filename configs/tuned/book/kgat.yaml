# Validation recall@20 10.25%, in trial 14, which ran out of epochs. The sweep's other trials were not kept.
tuning_trials: 20
tuned_model: kgat
tuned_on: '9cbe03d3faaa3c74'
model:
  lr: 0.000625
  l2: 6.02e-05
  dropout: 0.0
# Not from the sweep: these settings climb slowly, after an early plateau of over 160 epochs.
patience: 300
trainer:
  max_epochs: 3000
