from hudserver.features.discord.service import webhook
from tests.features.discord.stand_in import ADDRESS
from tests.permissions import ADMINS, A, C

ROUTES = [
    (ADMINS, f"GET {A}/discord"),
    (ADMINS, f"PUT {A}/discord", {"kinds": ["awards"]}),
    (ADMINS, f"DELETE {A}/discord"),
    (ADMINS, f"POST {A}/discord/test"),
    (ADMINS, f"GET {C}/discord"),
    (ADMINS, f"POST {C}/discord", {"awards": "yes"}),
    (ADMINS, f"POST {C}/discord/test"),
    (ADMINS, f"POST {C}/discord/remove"),
]


def prepare(world):
    world.table.run(lambda game: webhook.save(game, ADDRESS, []))
