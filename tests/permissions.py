"""Who may do what in the core. A feature has rows of the same kind in tests/features/NAME/permissions.py.

permissions_table.py collects them. test_permissions.py tries every row as everyone, and fails if a route or
command has none.

A row gives who is allowed and a request that would work for them; everyone else must be denied. Names in braces
are filled in from tests/permissions_world.py. The owner is Ann, whose character is {mojo}; the player is Bob.
"""

# The outsider is an admin of another community, and "other token" is that community's full token.
from tests.shared.exports import exported

NOBODY = frozenset()
OPERATOR = frozenset({"operator"})
ADMINS = OPERATOR | {"admin", "full token"}
GMS = ADMINS | {"gm"}
READERS = GMS | {"read-only token"}
OWNER = frozenset({"owner"})
AVATARS = OWNER | {"player", "gm", "admin"}
TOKENS = READERS - {"gm", "admin"} | {"other token"}
ANYONE = AVATARS | TOKENS | {"stranger", "outsider", "unpaired gm", "no token"}

A, C = "/api/v1/communities/main", "/c/main"
HOUSE = 'extends = "insilico"\nname = "Our Sim"\n'

# (who, request, and its JSON body or form fields)
ROUTES = [
    (ANYONE, "GET /healthz"),
    (OPERATOR, "GET /metrics"),
    (ANYONE, "GET /static/site.css"),
    (ANYONE, "GET /accent.css"),
    (ANYONE, "GET /api/docs"),
    (ANYONE, "GET /api/v1/openapi.json"),
    (TOKENS, "GET /api/v1/rulesets"),
    (TOKENS, "GET /api/v1/rulesets/insilico"),
    (ADMINS | {"other token"}, "GET /api/v1/communities"),
    (OPERATOR, "POST /api/v1/communities", {"id": "third", "ruleset": "insilico"}),
    (ADMINS, f"GET {A}"),
    (READERS, f"GET {A}/settings"),
    (ADMINS, f"PATCH {A}/settings", {"channel": 7}),
    (ADMINS, f"GET {A}/tokens"),
    (OPERATOR, f"POST {A}/tokens", {"name": "another"}),
    (ADMINS, f"DELETE {A}/tokens/{{token}}"),
    (ADMINS, f"GET {A}/export"),
    (ADMINS, f"GET {A}/audit"),
    (ADMINS, f"GET {A}/avatars/{{bob}}/export"),
    (ADMINS, f"DELETE {A}/avatars/{{bob}}"),
    (ADMINS, f"GET {A}/secret"),
    (ADMINS, f"POST {A}/secret/rotate", {}),
    (ADMINS, f"DELETE {A}/secret/grace"),
    (READERS, f"GET {A}/roles"),
    (ADMINS, f"PUT {A}/roles/{{bob}}", {"role": "gm"}),
    (ADMINS, f"DELETE {A}/roles/{{gail}}"),
    (READERS, f"GET {A}/characters"),
    (READERS, f"GET {A}/characters.csv"),
    (READERS, f"GET {A}/characters/{{mojo}}"),
    (GMS, f"POST {A}/characters", {"avatar": "{bob}", "name": "Second"}),
    (GMS, f"POST {A}/characters/{{mojo}}/adjustments", {"value": "credits", "amount": 5, "reason": "owed"}),
    (GMS, f"PUT {A}/characters/{{mojo}}/name", {"name": "Jo", "reason": "married"}),
    (READERS, f"GET {A}/events"),
    (READERS, f"GET {A}/events.csv"),
    (READERS, f"GET {A}/events/{{private_roll}}"),
    (GMS, f"POST {A}/events/{{award}}/undo", {}),
    (READERS, f"GET {A}/suspensions"),
    (GMS, f"PUT {A}/suspensions/{{bob}}", {"reason": "griefing"}),
    (GMS, f"DELETE {A}/suspensions/{{sue}}"),
    (READERS, f"GET {A}/ruleset.toml"),
    (READERS, f"GET {A}/ruleset/revisions"),
    (READERS, f"GET {A}/ruleset/revisions/1"),
    (ADMINS, f"PUT {A}/ruleset", {"source": HOUSE}),
    (ADMINS, f"POST {A}/ruleset/rollback", {"revision": 1}),
    # Pages.
    (ANYONE, "GET /"),
    (OPERATOR, "POST /", {"id": "third", "ruleset": "insilico"}),
    (OPERATOR, "GET /import"),
    (OPERATOR, "POST /import", {"id": "third", "file": lambda world: exported(world.table.server)}),
    (ANYONE, "GET /sign-in"),
    (ANYONE, "POST /sign-in", {"token": "{admin_token}"}),
    (NOBODY, "POST /sign-in", {"token": "{full_token}"}),
    (ANYONE, "POST /sign-out"),
    (ANYONE, f"GET {C}/in/{{link}}"),
    (ANYONE, f"POST {C}/in/{{link}}"),
    (NOBODY, "POST /c/other/in/{link}"),
    (ANYONE, f"GET {C}/"),
    (ANYONE, f"GET {C}/r?receipt={{public_roll}}"),
    (OWNER | GMS, f"GET {C}/r?receipt={{private_roll}}"),
    (ANYONE, f"GET {C}/r/{{public_roll}}"),
    (ANYONE, f"GET {C}/r/{{award}}"),
    (OWNER | GMS, f"GET {C}/r/{{private_roll}}"),
    (OWNER | GMS, f"GET {C}/r/{{gm_roll}}"),
    (GMS | OWNER, f"GET {C}/characters/{{mojo}}"),
    (ANYONE, f"GET {C}/characters/{{shared}}"),
    (OWNER, f"POST {C}/characters/{{mojo}}/share", {"audience": "anyone"}),
    (GMS, f"GET {C}/roster"),
    (GMS, f"GET {C}/characters/{{mojo}}/manage"),
    (GMS, f"POST {C}/characters/{{mojo}}/manage/adjust", {"value": "credits", "amount": "5", "reason": "x"}),
    (GMS, f"POST {C}/characters/{{mojo}}/manage/suspend", {"reason": "griefing"}),
    (GMS, f"POST {C}/characters/{{barred}}/manage/reinstate"),
    (OWNER, f"POST {C}/characters/{{spare}}/play"),
    (GMS, f"GET {C}/events"),
    (GMS, f"GET {C}/events/{{gm_roll}}"),
    (GMS, f"GET {C}/events/{{award}}"),
    (GMS, f"POST {C}/events/{{award}}/undo"),
    (GMS, f"GET {C}/roles"),
    (ADMINS, f"POST {C}/roles", {"avatar": "{bob}", "role": "gm"}),
    (ADMINS, f"POST {C}/roles/{{gail}}/reissue"),
    (ADMINS, f"POST {C}/roles/{{gail}}/revoke"),
    (GMS, f"POST {C}/roles/{{sue}}/reinstate"),
    (GMS, f"GET {C}/rules"),
    (GMS, f"GET {C}/rules.toml"),
    (GMS, f"GET {C}/rules/1"),
    (ADMINS, f"POST {C}/rules", {"source": HOUSE}),
    (ADMINS, f"GET {C}/rules/forms"),
    (ADMINS, f"POST {C}/rules/forms", {"source": HOUSE}),
    (ADMINS, f"POST {C}/rules/try", {"source": HOUSE}),
    (ADMINS, f"POST {C}/rules/apply", {"source": HOUSE, "seen": "{revision}"}),
    (ADMINS, f"POST {C}/rules/1", {"seen": "{revision}"}),
    (ANYONE, f"GET {C}/logo"),
    (ADMINS, f"GET {C}/look"),
    (ADMINS, f"POST {C}/look", {"name": "Neon Docks"}),
    (ADMINS, f"GET {C}/settings"),
    (ADMINS, f"POST {C}/settings", {"channel": "7"}),
    (ADMINS, f"GET {C}/tokens"),
    (ADMINS, f"POST {C}/tokens", {"name": "another", "access": "full"}),
    (ADMINS, f"POST {C}/tokens/{{token}}/revoke"),
    (ADMINS, f"GET {C}/setup"),
    (ADMINS, f"GET {C}/setup/progress"),
    (ADMINS, f"POST {C}/setup/game", {"ruleset": "insilico"}),
    (ADMINS, f"POST {C}/setup", {"avatar": "{bob}", "role": "gm"}),
    (ADMINS, f"GET {C}/export"),
    (ADMINS, f"GET {C}/export.backup"),
    (ADMINS, f"GET {C}/secret"),
    (ADMINS, f"POST {C}/secret", {"grace_days": "7", "sure": "yes"}),
    (ADMINS, f"POST {C}/secret/end-grace"),
    (ADMINS, f"GET {C}/avatars?who=ann"),
    (ADMINS | {"player"}, f"GET {C}/avatars/{{bob}}/data.json"),
    (ADMINS, f"POST {C}/avatars/{{bob}}/erase"),
    (AVATARS, f"GET {C}/data"),
    (AVATARS, f"GET {C}/data.json"),
    # These exist in the demo alone.
    (NOBODY, f"GET {C}/practice"),
    (NOBODY, f"POST {C}/practice/send", {"avatar": "Odile", "cmd": "menu"}),
    (NOBODY, f"POST {C}/practice/browse", {"avatar": "Odile"}),
]

# By ruleset: (who, commands between bars). The rules may still refuse ANYONE's, such as for want of a fight.
COMMANDS = {
    "insilico": [
        (ANYONE, "menu | help | sync | more x | cancel | web | pair NOTACODE | history"),
        (ANYONE, "verify {public_roll} | roll | test | dice | private d6 | gmroll d6 | offer | offered x"),
        (ANYONE, "accept | decline | withdraw | say hello | me waves | whisper hush | shout hey"),
        (ANYONE, "narrate rain | whisper roll d6 | shout roll d6 | titler | title Boss | ic | ooc | afk"),
        (ANYONE, "colour red | numbers off | buttons | button clear | button add | button colour"),
        (ANYONE, "button dice | button label | button move | button remove | button reset | button test"),
        (ANYONE, "character list | sheet | character retire | character share players | character switch"),
        (GMS | OWNER, "verify {private_roll} | verify {gm_roll} | sheet Ann"),
        (GMS, "undo {award} | view Ann | adjust Ann hacking +5 trained | rename Ann Jo married"),
        (GMS, "suspend Ann griefing | reinstate Sue | suspensions"),
    ],
}
