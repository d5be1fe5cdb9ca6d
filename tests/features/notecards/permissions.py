from tests.cards import NEW
from tests.permissions import (
    AVATARS,
    GMS,
    OWNER,
    READERS,
    A,
    C,
)

ROUTES = [
    (READERS, f"GET {A}/characters/{{mojo}}/notecard"),
    (GMS, f"POST {A}/imports", {"avatar": "{bob}", "text": NEW}),
    (GMS, f"POST {A}/imports/preview", {"text": NEW}),
    (READERS, f"GET {A}/imports/{{waiting}}"),
    (GMS, f"POST {A}/imports/{{waiting}}/accept", {}),
    (GMS | OWNER, f"GET {C}/characters/{{mojo}}/notecard"),
    (AVATARS, f"GET {C}/import"),
    (OWNER | {"gm", "admin"}, f"GET {C}/import?replaces={{sent_back}}"),
    (AVATARS, f"POST {C}/import", {"text": NEW, "action": "submit"}),
    (OWNER, f"POST {C}/import", {"text": NEW, "action": "submit", "replaces": "{sent_back}"}),
    (GMS | OWNER, f"GET {C}/imports/{{waiting}}"),
    (GMS, f"POST {C}/imports/{{waiting}}", {"action": "accept", "version": "{card_version}"}),
    (GMS, f"POST {C}/imports/{{waiting}}", {"action": "reject", "note": "not yet"}),
    (GMS, f"GET {C}/roster.csv"),
    (GMS, f"GET {C}/events.csv"),
]
