"""The server behind roleplay HUDs in Second Life and OpenSim.

The Python API is `hudserver.app`, `hudserver.config`, `hudserver.dice` and `hudserver.errors`.
"""

from hudserver import old_names

old_names.install()
