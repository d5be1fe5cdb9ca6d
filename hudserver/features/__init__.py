"""Everything that a game can do beyond rolling dice and keeping sheets: one folder for each feature.

The core imports none of them. A feature registers what it adds when its modules are loaded.
docs/developers/architecture.md walks through writing one.
"""
