about:
  target: lecf.model:LECF
  group: lecf
  summary: Lorentz-equivariant collaborative filtering
  uses_kg: true
  revision: 1
patience: 90  # validation can sag for 40 epochs, after popularity is learnt and before the rest
trainer:
  check_val_every_n_epoch: 5
