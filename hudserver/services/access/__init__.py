"""Roles, tokens, sign-ins and secrets."""
