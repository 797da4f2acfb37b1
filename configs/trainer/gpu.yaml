# One GPU.
trainer:
  accelerator: gpu
  devices: 1
eval:
  memory_mb: 512  # the default suits a CPU's cache
