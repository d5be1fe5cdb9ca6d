"""One file per mechanic. Each is found by its `key`; nothing else needs to list it."""
