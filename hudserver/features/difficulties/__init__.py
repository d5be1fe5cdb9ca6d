"""Places and obstacles that staff give a fixed difficulty, so that everyone rolls them alike.

Every game has it. It registers the `difficulty` commands, their API routes, and the names that a roll accepts.
"""
