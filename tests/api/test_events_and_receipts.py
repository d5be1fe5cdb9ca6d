import re

import pytest

from hudserver.features.awards.service import awards
from hudserver.services import avatars
from hudserver.services.actor import OPERATOR, Actor
from hudserver.store import events
from hudserver.web.api.serialisers import EventSchema
from tests.api.calls import ANN, BO, C, create, fault, pages, roll


def award(server, character, amount):
    return server.run(
        "club", OPERATOR, lambda game: awards.award(game, [game.sheet(character)], amount, "Well done")
    )


def test_a_tests_event_has_its_outcome_at_the_top_level(api, server):
    character, event = create(api)["id"], roll(server, 33)
    assert api.get(f"{C}/events/%23{event.receipt.lower()}").json == {
        "receipt": event.receipt,
        "kind": "roll",
        "time": int(server.clock()),
        "actor": ANN,
        "reason": "",
        "text": event.text,
        "visibility": "public",
        "characters": [character],
        "changes": [],
        "edits": [],
        "dice": [{"sides": 100, "face": 33}],
        "facts": {},
        "test": "tech",
        "die": 33,
        "target": 40,
        "success": True,
        "critical": True,
    }


def test_a_total_is_shown_where_something_is_added_even_if_it_is_zero():
    record = events.TestRecord("str", 3, 10, success=False, critical=False, total=0)
    assert EventSchema().dump(events.Event("A", "roll", 1, ANN, "", "public", test=record))["total"] == 0


def test_an_award_shows_its_reason_and_changes(api, server):
    character = create(api)["id"]
    shown = api.get(f"{C}/events/{award(server, character, 30).receipt}").json
    assert (shown["kind"], shown["actor"], shown["reason"]) == ("award", None, "Well done")
    assert shown["changes"] == [{"character": character, "field": "prestige", "delta": 30}]
    assert "die" not in shown


def test_events_are_paged_newest_first_and_filtered(api, server):
    ann, _ = create(api)["id"], create(api, "Brick", BO)
    a, b, c, d = (
        e.receipt for e in (roll(server, 1), award(server, ann, 5), roll(server, 2, BO), roll(server, 3))
    )

    def receipts(**query):
        return [[event["receipt"] for event in page] for page in pages(api, f"{C}/events", **query)]

    assert receipts(limit=2)[:2] == [[d, c], [b, a]]
    assert receipts(kind="roll", limit=2) == [[d, c], [a]]
    assert receipts(kind="Roll", character=ann) == [[d, a]]
    assert receipts(actor=BO) == [[c]]
    assert receipts(kind="award", actor=BO) == [[]]
    assert fault(api.get(f"{C}/events/NOSUCH")) == (404, "receipt")


def test_the_receipt_page_shows_a_public_roll_to_anyone(api, visitor, server):
    create(api, "Zoë “Ash” 影")
    server.run("club", Actor(ANN), lambda game: avatars.note_visit(game, "Ann Lee", 1))
    roll(server, 90)
    event = roll(server, 12)
    page = visitor.get(f"/c/club/r/{event.receipt.lower()}")
    assert page.status_code == 200
    for shown in (event.text, "Zoë “Ash” 影", "Ann Lee", "12 on a d100", "2 public rolls within 5 minutes"):
        assert shown in page.text
    assert ANN not in page.text


def test_players_text_stays_text_on_the_receipt_page(api, visitor, server):
    create(api, "<script>alert(1)</script>")
    page = visitor.get(f"/c/club/r/{roll(server, 5, comment='<img src=x>{{ 7*7 }}').receipt}")
    assert not re.search("<script|<img", page.text.partition("<main")[2])
    assert "&lt;img src=x&gt;{{ 7*7 }}" in page.text
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'; style-src 'self'")


@pytest.mark.parametrize("visibility", ["private", "staff"])
def test_a_hidden_result_looks_like_a_missing_one_even_with_a_token(api, server, visibility):
    create(api)
    receipt = roll(server, 5, visibility=visibility).receipt
    hidden, missing = api.get(f"/c/club/r/{receipt}"), api.get("/c/club/r/NOSUCH")
    assert (hidden.status_code, hidden.mimetype) == (missing.status_code, "text/html") == (404, "text/html")
    assert hidden.text.partition("<body>")[2] == missing.text.partition("<body>")[2]
    assert api.get(f"{C}/events/{receipt}").json["visibility"] == visibility
