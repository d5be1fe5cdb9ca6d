"""Announcements, which reach every worn HUD.

Any game can use it. It registers the command `announce`, an API route, and news for a HUD's sync.
"""
