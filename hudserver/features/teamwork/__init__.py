"""One leader rolls, and each helper adds to the test.

Insilico uses it. It registers the mechanic `teamwork` and the `team` commands.
"""
