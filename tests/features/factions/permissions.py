from hudserver.features.factions import service
from hudserver.web.pages.staff_forms import fingerprint
from tests.permissions import ANYONE, GMS, OWNER, READERS, A, C

COMMANDS = {
    "insilico": [
        (ANYONE, "faction | faction join | faction leave"),
        (GMS | OWNER, "faction leave Ann | faction expel Ann | faction roster agis"),
        (GMS, "promote Ann | reputation Ann agis 1 helped | faction manage Ann | faction rank Ann"),
        (GMS, "officer appoint Ann | officer dismiss Cy"),
        (GMS, "factions | faction create Dockers | faction rename watch Wardens | faction ranks watch A, B"),
        (GMS, "faction open watch | faction close guild | faction disband watch"),
        (GMS, "faction add watch Eve | faction invite Eve watch | faction demote Gus"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/factions"),
    (READERS, f"GET {A}/factions/watch"),
    (READERS, f"GET {A}/factions/agis/members"),
    (GMS, f"POST {A}/factions", {"name": "Dockers"}),
    (GMS, f"PATCH {A}/factions/watch", {"open": True}),
    (GMS, f"DELETE {A}/factions/watch"),
    (GMS, f"PUT {A}/factions/agis/members/{{mojo}}", {"leader": True}),
    (GMS, f"DELETE {A}/factions/agis/members/{{mojo}}"),
    (GMS, f"GET {C}/factions"),
    (GMS, f"GET {C}/factions/watch"),
    (GMS, f"POST {C}/factions", {"name": "Dockers"}),
    (GMS, f"POST {C}/factions/watch", {"name": "Wardens", "seen": "{watch_seen}"}),
    (GMS, f"POST {C}/factions/watch/disband", {}),
    (GMS, f"POST {C}/factions/watch/members", {"who": "Eve"}),
    (GMS, f"POST {C}/factions/agis/members/{{mojo}}", {"leader": "yes"}),
    (GMS, f"POST {C}/factions/agis/members/{{mojo}}/expel", {}),
]


def prepare(world):
    world.api("POST", "factions", name="Watch", ranks=["Recruit", "Guard"])
    world.api("POST", "factions", name="Guild", open=True)
    world.act(world.gail, "faction add watch Gus", "promote Gus")
    world.ids["watch_seen"] = fingerprint(world.table.run(lambda game: service.need(game, "watch")))
