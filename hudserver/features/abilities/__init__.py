"""Abilities: what a character knows, learns or designs, and what using one costs and does.

FSRPG uses it. It registers the mechanics `abilities` and `learning`, their commands, a creation step, a
notecard section, and designs on the Approvals page.
"""
