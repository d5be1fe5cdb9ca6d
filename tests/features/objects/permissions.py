from hudserver.features.objects.service import claims, consent, objects
from hudserver.features.objects.service.documents import Prim
from hudserver.services.actor import Actor
from hudserver.services.earshot import Place
from hudserver.web.pages.staff_forms import fingerprint
from tests.permissions import ANYONE, GMS, READERS, A, C

COMMANDS = {
    "insilico": [
        (GMS, "object list | object new door Hatch | object edit Vault | object set Vault test hacking"),
        (GMS, "object restock Vault | object revoke Vault | object claim door Hatch"),
        (ANYONE, "object use"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/objects"),
    (READERS, f"GET {A}/objects/{{object}}"),
    (GMS, f"POST {A}/objects", {"name": "Hatch", "kind": "door"}),
    (GMS, f"PATCH {A}/objects/{{object}}", {"test": "hacking"}),
    (GMS, f"POST {A}/objects/{{object}}/restock"),
    (GMS, f"DELETE {A}/objects/{{object}}"),
    (GMS, f"GET {C}/objects"),
    (GMS, f"GET {C}/objects/{{object}}"),
    (GMS, f"POST {C}/objects", {"name": "Hatch", "kind": "door"}),
    (GMS, f"POST {C}/objects/{{object}}", {"seen": "{object_seen}", "test": "hacking"}),
    (GMS, f"POST {C}/objects/{{object}}/restock"),
    (GMS, f"POST {C}/objects/{{object}}/revoke"),
]


def prepare(world):
    settings = {"stock": "5", "price": "1 credits", "says": "<u>words"}
    thing, _ = world.table.run(lambda game: objects.create(game, "Vault", "door", settings))
    world.ids |= {"object": thing.id, "object_seen": fingerprint(thing.name, thing.settings)}
    prim = Prim(world.ann.key, world.ann.key, "Box", "Ann", Place("Plaza", (1, 2, 3)))
    for gm in (world.gail, world.ada):
        world.table.run(lambda game, gm=gm: claims.begin(game, gm.key, prim))
    for player in (world.ann, world.bob, world.gail):
        world.table.run(lambda game: consent.ask(game, thing, ""), Actor(player.key))
