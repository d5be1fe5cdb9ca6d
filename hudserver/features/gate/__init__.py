"""The gate: an object that hands out a HUD with no secret, and passes that HUD its wearer's own key.

Every game can have one. It registers the object kind `gate`, a page, a step of the set-up, API routes and the
`hudserver gate` and `hudserver attacher` commands. The core checks own keys, in `services.access.own_keys`.
"""
