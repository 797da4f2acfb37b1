# The paper's model and recipe. lecf_bench/lecf/settings.py explains each setting.
model:
  kg_layers: 1
  cf_layers: 2
  neighbours: 32
  init_scale: 0.03
  init_boost: 1.5
  loss: margin
  margin: 0.1
  optimizer: rsgd
  lr: 0.002
  momentum: 0.95
  weight_decay: 0.01
  batch_size: 8192
patience: 90  # validation can sag for 40 epochs, after popularity is learnt and before the rest
trainer:
  check_val_every_n_epoch: 5
