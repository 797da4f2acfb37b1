# A step updates all 33,000 vectors, so small batches cost much and gain nothing. A decaying rate
# reaches in 100 epochs what a steady one needs 500 for.
bpr: {batch_size: 8192, lr: 0.02, lr_decay: 0.97}
