"""A PyTorch Lightning benchmarking suite for knowledge-graph recommenders."""
