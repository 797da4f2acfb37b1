"""Ranking, then measuring."""
