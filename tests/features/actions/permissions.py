from tests.permissions import ANYONE, GMS

_RULES = """name = "Duels"
pools.health = { max = 3 }
actions.attack = { roll = "1d20", against = "1d20", damage = 1, advantage = true }
actions.heal = { heal = 1 }
"""

COMMANDS = {
    _RULES: [
        (ANYONE, "attack | act | edged | consent Cy | peace | heal me"),
        (GMS, "heal Ann 1"),
    ],
}
