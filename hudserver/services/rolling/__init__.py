"""Rolls and tests outside a fight."""
