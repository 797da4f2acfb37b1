"""Using a trained run: recommendations, their reasons, and vectors."""
