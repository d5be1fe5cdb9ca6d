"""Augmentations that change numbers, and the approved sellers who install them.

Insilico uses it. It registers the commands for selling, installing and removing them.
"""
