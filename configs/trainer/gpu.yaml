# One GPU.
trainer:
  accelerator: gpu
  devices: 1
