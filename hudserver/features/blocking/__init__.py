"""A player can block an avatar, whose offers, prompts and words then no longer reach them.

Every game has it. It registers `block`, `unblock` and `blocks`, and a button on offers. The core honours the blocks,
in `services/blocks.py`.
"""
