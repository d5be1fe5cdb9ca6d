from hudserver.features.gate.service import gates
from hudserver.services.access import own_keys
from tests.permissions import ADMINS, A, C

LINKED = "99999999-aaaa-4aaa-8aaa-aaaaaaaaaaaa"

ROUTES = [
    (ADMINS, f"DELETE {A}/own-keys"),
    (ADMINS, f"DELETE {A}/own-keys/{LINKED}"),
    (ADMINS, f"GET {C}/gate"),
    (ADMINS, f"POST {C}/gate", {"name": "North"}),
    (ADMINS, f"POST {C}/gate/revoke?id={{gate}}"),
    (ADMINS, f"POST {C}/gate/void"),
    (ADMINS, f"POST {C}/gate/remove", {"avatar": LINKED}),
]


def prepare(world):
    world.ids["gate"] = world.table.run(lambda game: gates.create(game, "Gate")).id
    world.table.run(lambda game: own_keys.issue(game, game.avatar(LINKED)))
