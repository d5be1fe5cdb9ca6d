"""A pool that runs below zero: a coma at 0, a loss for each untreated hour, and then death.

Cyno's Role-Play uses it. It registers the mechanic `coma`, and the commands for treatment, self-healing and
breakable objects.
"""
