"""Pay without a GM: for time and posts in company, as stipends, and for attending scheduled events.

Any game can use it, once an admin turns on the setting `pay`. It is all worked out when a HUD syncs.
"""
