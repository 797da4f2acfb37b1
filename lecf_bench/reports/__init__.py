"""Tables and tests of significance from run records. Nothing here imports torch."""
