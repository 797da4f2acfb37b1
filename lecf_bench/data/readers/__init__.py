"""Files and frames to raw tables."""
