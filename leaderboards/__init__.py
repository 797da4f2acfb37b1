"""The shipped run records and the tables that follow from them."""
