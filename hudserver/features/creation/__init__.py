"""Making a character, from a preset or step by step, and a GM's approval of it.

Every game has presets and approval. All three books have steps. It registers the mechanic `creation` with its
kinds of step, the commands, the web builder and the Approvals page.
"""
