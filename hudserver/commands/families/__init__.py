"""One file per family of commands. Each is found by the registry; nothing else needs to list it."""
