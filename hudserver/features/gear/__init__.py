"""Owning things: the catalogue and shop, equipping, armour, reloading, repair, and GMs' grants.

All three books use it. It registers the mechanic `gear`, its commands, the catalogue's page and API routes, and
items' boosts.
"""
