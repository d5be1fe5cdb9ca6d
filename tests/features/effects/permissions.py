from tests.permissions import ANYONE, GMS, A

COMMANDS = {
    "extends = 'insilico'\n[effects.blessed]\nlasts = '1d'": [
        (GMS, "effecting | effect Ann dizzy agility -5 for 1h | effect end Ann blessed"),
        (ANYONE, "effects"),
    ],
}

ROUTES = [
    (GMS, f"POST {A}/characters/{{mojo}}/effects", {"name": "dizzy"}),
    (GMS, f"DELETE {A}/characters/{{mojo}}/effects/effect:blessed"),
]


def prepare(world):
    world.act(world.gail, "effect Ann blessed")
