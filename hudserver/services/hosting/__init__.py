"""Founding communities, and keeping them running."""
