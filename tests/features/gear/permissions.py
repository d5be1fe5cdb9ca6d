from tests.permissions import ANYONE, GMS, OWNER, READERS, A, C

COMMANDS = {
    "insilico": [
        (ANYONE, "inventory | shop | shop buy knife | equip | unequip | use | reload | repair | discard"),
        (GMS | OWNER, "inventory Ann"),
        (GMS, "grant Ann 5 credits owed | take Ann 5 credits fined | supplies | cataloguing"),
        (GMS, "item add Charm 5 | item edit knife price 9 | item remove knife | item reset knife"),
    ],
    "fsrpg": [(ANYONE, "buy")],
}

ROUTES = [
    (READERS, f"GET {A}/items"),
    (READERS, f"GET {A}/items/knife"),
    (GMS, f"POST {A}/items", {"label": "Charm"}),
    (GMS, f"PATCH {A}/items/knife", {"label": "Shiv"}),
    (GMS, f"DELETE {A}/items/knife"),
    (GMS, f"POST {A}/items/knife/reset"),
    (READERS, f"GET {A}/ruleset"),
    (GMS, f"GET {C}/catalogue"),
    (GMS, f"GET {C}/catalogue/new"),
    (GMS, f"POST {C}/catalogue/new", {"label": "Charm", "price": "Free"}),
    (GMS, f"GET {C}/catalogue/items/knife"),
    (GMS, f"POST {C}/catalogue/items/knife", {"label": "Shiv", "seen": "{item_seen}"}),
    (GMS, f"POST {C}/catalogue/items/knife/remove"),
    (GMS, f"POST {C}/catalogue/items/knife/reset"),
]
