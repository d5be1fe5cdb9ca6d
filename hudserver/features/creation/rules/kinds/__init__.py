"""One file for each kind of step, or small family. Each is found by its `key`."""
