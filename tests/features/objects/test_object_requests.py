"""The endpoint: what it takes, and that a bad or repeated request changes nothing."""

import pytest

from hudserver.errors import StoreAway
from hudserver.features.objects.service import using
from tests.shared.objects import Prop, api
from tests.table import sign, signed


@pytest.fixture
def ann(table):
    return table.player("Ann", "Mojo", hacking=60)


@pytest.fixture
def door(table):
    return Prop(table, "door", "Vault", test="Hacking", modifier=-10)


def test_a_door_is_failed_and_after_its_cooldown_passed(table, ann, door):
    failed = door.use(ann, "d100:98")
    assert not failed.opened
    assert "stays shut" in failed.said
    assert "again in 5 minutes" in door.use(ann).refused
    table.wait(300)
    passed = door.use(ann, "d100:12")
    assert passed.opened
    event = table.events(kind="object")[0]
    assert (event.receipt, event.actor, event.test.die) == (passed.receipt, ann.key, 12)
    assert "-10" in event.text
    assert api(table, "GET", f"/{door.id}").json["last_used"] == table.server.clock()


def test_a_resend_gets_the_first_reply_even_when_stale_and_its_id_cannot_be_reused(table, ann, door):
    request = door.request(ann, id="same-request")
    first = door.post(*request)
    table.wait(600)
    assert door.post(*request).data == first.data
    assert door.post(*door.request(ann, id="same-request")).status_code == 409
    assert len(table.events(kind="object")) == 1


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"object": None}, 400),
        ({"avatar": "nobody"}, 400),
        ({"id": "short"}, 400),
        ({"metres": "far"}, 400),
        ({"time": 5}, 401),
        ({"object": "0123456789"}, 401),
        ({"object": "../*"}, 401),
        ({"object": "new"}, 401),
        ({"padding": "x" * 17_000}, 413),
    ],
)
def test_a_bad_request_changes_nothing(table, ann, door, fields, status):
    body, headers = door.request(ann, **{key: each for key, each in fields.items() if key != "avatar"})
    if "avatar" in fields:
        body = body.replace(ann.key.encode(), b"nobody")
        headers["X-Hud-Signature"] = sign(door.key, body)
    response = door.post(body, headers)
    assert (response.status_code, response.text.endswith("\nend")) == (status, True)
    assert not table.events(kind="object")


def test_each_key_signs_only_for_its_own_holder(table, ann, door):
    body, headers = door.request(ann)
    for key in (table.secret, Prop(table, "door").key):
        assert door.post(body, headers | {"X-Hud-Signature": sign(key, body)}).status_code == 401
    assert table.post(*signed(door.key, ann.key, "roll", table.server.clock())).status_code == 401
    assert "cannot" in door.use(ann, cmd="damage 5").refused
    assert table.client.post("/object/v1/nowhere", data=body, headers=headers).status_code == 404


def test_a_revoked_key_stops_at_once_and_is_shown_only_when_made(table, ann, door):
    assert door.key not in api(table, "GET").text + api(table, "GET", f"/{door.id}").text
    assert api(table, "DELETE", f"/{door.id}").status_code == 204
    assert door.post(*door.request(ann)).status_code == 401
    assert api(table, "DELETE", f"/{door.id}").status_code == 404


def test_an_object_over_its_rate_does_not_hold_up_the_players_hud(table, ann):
    sign_post = Prop(table, "terminal")
    table.server.rate_limit = 3
    assert [sign_post.post(*sign_post.request(ann)).status_code for _ in range(4)] == [200, 200, 200, 429]
    assert ann.ok("roll").receipt


@pytest.mark.parametrize(("fault", "status"), [(StoreAway("away"), 429), (ValueError(), 200)])
def test_a_fault_is_never_a_server_error(ann, door, monkeypatch, fault, status):
    def fail(*_):
        raise fault

    monkeypatch.setattr(using, "use", fail)
    assert door.post(*door.request(ann)).status_code == status


def test_a_suspended_avatar_uses_nothing(table, ann, door):
    table.gm().ok("suspend Ann 1 day griefing")
    assert "suspended" in door.use(ann).refused


def test_a_claim_cannot_become_a_gate(table):
    ada, gate = table.gm("Ada", role="admin"), Prop(table, "gate", "North")
    body, headers = signed("", ada.key, "claim", table.server.clock(), object="new", kind="gate")
    headers |= {
        "X-SecondLife-Object-Key": "22222222-2222-4222-8222-222222222222",
        "X-SecondLife-Region": "Plaza (256000, 256000)",
        "X-SecondLife-Local-Position": "(10, 20, 30)",
    }
    assert gate.post(body, headers).text.startswith("key\t")
    assert "no kind of object" in ada.do("object claim gate South").refused
    assert "no object" in ada.do("object claim existing North").refused
    assert ada.ok("object claim door Hatch").receipt
