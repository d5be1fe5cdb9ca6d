"""Documents, events and the one atomic commit, kept in Redis."""
