"""A GM's powers, and the checks on them."""
