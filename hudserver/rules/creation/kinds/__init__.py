"""One file per kind of step, or small family. Each is found by its `key`; nothing else needs to list it."""
