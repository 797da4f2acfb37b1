# Every GPU of one machine. They divide each batch among them.
trainer:
  accelerator: gpu
  devices: auto
  strategy: ddp
eval:
  memory_mb: 512  # the default suits a CPU's cache
