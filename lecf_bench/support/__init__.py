"""Errors, files, seeds and the machine: what knows nothing of recommenders."""
