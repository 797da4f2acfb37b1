# Every GPU of several machines. Start it on each with torchrun, and set num_nodes to match.
trainer:
  accelerator: gpu
  devices: auto
  num_nodes: 2
  strategy: ddp
eval:
  memory_mb: 512  # the default suits a CPU's cache
