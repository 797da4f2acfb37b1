"""Data sets, their splits and the DataModule that serves them."""
