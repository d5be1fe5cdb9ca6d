"""Payments and trades between players. They only move things: nothing is made and nothing is lost.

Every game with gear has it. It registers the commands `pay` and `trade`.
"""
