# A step updates all 33,000 vectors, so small batches cost much and gain nothing.
bpr: {batch_size: 8192}
