from tests.permissions import ANYONE, GMS

COMMANDS = {
    "extends = 'insilico'\n[effects.blessed]\nlasts = '1d'": [
        (GMS, "effecting | effect Ann dizzy agility -5 for 1h | effect end Ann blessed"),
        (ANYONE, "effects"),
    ],
}


def prepare(world):
    world.act(world.gail, "effect Ann blessed")
