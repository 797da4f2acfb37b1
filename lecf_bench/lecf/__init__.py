"""LECF, its ablations and its extensions, as settings of one model."""
