"""One player's test against another's, and roll-offs for those who play without sheets.

Every game has it. It registers the commands `contest` and `rolloff`.
"""
