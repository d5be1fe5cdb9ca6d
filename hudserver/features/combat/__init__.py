"""What every kind of attack shares: the one resolver, choosing a weapon, and repeating the last attack.

Every game with attacks has it. It registers the `attack` event with its undo, and the commands `again` and
`readying`.
"""
