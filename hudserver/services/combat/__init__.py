"""Scenes, and the fights that happen in them."""
