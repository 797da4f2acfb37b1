"""Tuning from W&B sweep files, with or without W&B."""
