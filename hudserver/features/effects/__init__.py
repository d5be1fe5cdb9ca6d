"""Effects that lie on a character for a while, such as poisoned, stunned or blessed.

Every game has it: a GM can make an effect up on the spot. It registers the table `[effects]`, which names a game's
own, and the `effect` commands. It takes part in every fight's turns, and shows and ends boosts as well.
"""
