"""One run: its settings, its training and its folder."""
