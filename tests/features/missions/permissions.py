from tests.permissions import ANYONE, GMS, READERS, A

COMMANDS = {
    "insilico": [
        (ANYONE, "mission list | mission claim"),
        (GMS, "mission new Errand 5 prestige | mission close Courier"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/missions"),
    (GMS, f"POST {A}/missions", {"title": "Errand", "values": {"prestige": 5}}),
    (GMS, f"DELETE {A}/missions/{{mission}}"),
]
