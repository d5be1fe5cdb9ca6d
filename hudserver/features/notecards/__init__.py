"""Character sheets as notecard text, read in and written out.

Every game has it. Insilico also lays its cards out in its own way. It registers the mechanic `notecard`, the
pages for moving in and out, and API routes.
"""
