"""What a model inherits, and how it is found by name."""
