"""Changing the rules that a community plays by."""
