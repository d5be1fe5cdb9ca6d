"""Honours that a GM puts on a sheet. They change no number.

Insilico uses it. It registers the mechanic `achievements`, its commands and a notecard section.
"""
