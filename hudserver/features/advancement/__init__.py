"""The price list: what a character's experience buys.

Insilico uses it. It registers the mechanic `advancement`, and the commands `buy` and `prices`.
"""
