# Every GPU of one machine. They divide each batch among them.
trainer:
  accelerator: gpu
  devices: auto
  strategy: ddp
