"""Posts the kinds of event that an admin picks to a Discord channel, through that channel's webhook.

Any game can use it. It registers a page, API routes, lines for `doctor` and a background process, which is the
only part that calls out.
"""
