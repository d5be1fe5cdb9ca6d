from tests.permissions import ANYONE, AVATARS, GMS, OWNER, READERS, A, C

COMMANDS = {
    "insilico": [
        (ANYONE, "create hacker Neo | character new | draft | draft discard | draft finish"),
        (ANYONE, "draft preset hacker | draft revise | draft sheet | character edit | dossier Hi"),
        (GMS, "character review ={waiting} | character approve ={waiting} | character accept ={waiting}"),
        (GMS, "character reject ={waiting} not yet | background ={waiting} Debts dodge 5"),
        (GMS, "certify Ann Pilot | decertify ={waiting} Medical licence"),
    ],
    "cyno": [(GMS, "reroll Dee")],
}

ROUTES = [
    (READERS, f"GET {A}/approvals"),
    (GMS, f"POST {A}/characters/{{waiting}}/approve"),
    (GMS, f"POST {A}/characters/{{waiting}}/reject", {"note": "not yet"}),
    (AVATARS, f"GET {C}/build"),
    (AVATARS, f"POST {C}/build", {"do": "preset", "preset": "hacker"}),
    (AVATARS, f"POST {C}/build/preview"),
    (AVATARS, f"POST {C}/build/keep", {"name.name": "Neo"}),
    (OWNER, f"POST {C}/build/revise", {"character": "{sent_back}"}),
    (GMS, f"GET {C}/approvals"),
    (GMS, f"POST {C}/approvals/{{waiting}}/sheet/approve", {"seen": "{sheet_seen}"}),
    (GMS, f"POST {C}/approvals/{{waiting}}/sheet/reject", {"seen": "{sheet_seen}", "note": "not yet"}),
    (GMS, f"POST {C}/approvals/{{mojo}}/perk/approve", {"seen": "{perk_seen}"}),
    (GMS, f"POST {C}/approvals/{{mojo}}/perk/reject", {"seen": "{perk_seen}", "note": "no"}),
]
