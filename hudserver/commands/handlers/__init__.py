"""The core's own commands, one file for each subject. Each is found by itself; nothing lists it."""
