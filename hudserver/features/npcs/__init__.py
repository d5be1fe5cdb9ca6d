"""Characters that GMs make from templates and play, or leave to fight by themselves, and ready-made fights.

Every game has it. It registers the mechanic `npcs`, the `npc`, `as` and `encounter` commands and API routes.
Before each commit it takes the turns of NPCs that fight by themselves.
"""
