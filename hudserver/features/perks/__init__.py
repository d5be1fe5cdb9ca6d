"""Positive backgrounds that are bought in play, with a GM's approval.

Insilico uses it. It registers the mechanic `perks`, its commands, and requests on the Approvals page.
"""
