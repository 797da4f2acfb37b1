"""Ranking by exact path sums, alone and with LECF's points. docs/paths.md has the method."""
