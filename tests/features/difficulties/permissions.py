from tests.permissions import ANYONE, GMS, READERS, A

COMMANDS = {
    "insilico": [
        (ANYONE, "difficulty list"),
        (GMS, "difficulty set gate -10 | difficulty remove vault"),
    ],
}

ROUTES = [
    (READERS, f"GET {A}/difficulties"),
    (READERS, f"GET {A}/difficulties/vault"),
    (GMS, f"PUT {A}/difficulties/gate", {"modifier": -10}),
    (GMS, f"DELETE {A}/difficulties/vault"),
]
