"""Things in the world that use the server: doors, vendors, hazards and the like.

Every game can have them. It registers the endpoint `/object/v1/`, the `object` commands, and a page and API routes.
Another feature adds a kind of object with `service.kinds.object_kind` and `commands.requests.on_request`.
"""
