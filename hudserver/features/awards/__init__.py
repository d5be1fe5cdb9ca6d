"""Awards from GMs and gifts between players, and the caps on what a GM hands out.

All three books use it. It registers the mechanic `awards`, its commands, an API route and the award form.
"""
