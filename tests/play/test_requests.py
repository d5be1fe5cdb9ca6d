"""The HUD endpoint: who gets in, what is refused, and what a resend does."""

import pytest

from hudserver.services.codes import signature
from hudserver.services.server import Server
from hudserver.store.store import Store
from tests.processes import ThrowawayRedis
from tests.table import Clock, Table, TableDice, lines_within_limits, sign

OTHER_KEY = "99999999-9999-4999-8999-999999999999"


@pytest.fixture
def ann(table):
    return table.player("Ann")


def test_the_signature_matches_the_documented_example():
    body = b"avatar=11111111-1111-4111-8111-111111111111&id=a1b2c3d4&time=1800000000&cmd=roll%20tech"
    assert (
        signature("test-secret", body) == "6c8ad9150f46fbc55d610cd2534dd6b8b57d11e3a433e138b651f5dbd721ca49"
    )


def rejected(table, ann, body, headers):
    response = table.post(body, headers)
    assert response.content_type == "text/plain; charset=utf-8"
    [[verb, _]] = lines_within_limits(response.data)
    assert verb == "refused"
    assert ann.value("health") == 40
    return response.status_code


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"id": "short"}, 400),
        ({"id": "has spaces in it"}, 400),
        ({"id": None}, 400),
        ({"time": "soon"}, 400),
        ({"time": "9" * 400}, 400),
        ({"time": 1_700_000_000}, 401),
        ({"time": 1_900_000_000}, 401),
        ({"near": "bob"}, 400),
        ({"near": ",".join([OTHER_KEY] * 101)}, 400),
        ({"hud": "one"}, 400),
        ({"padding": "x" * 16_384}, 413),
    ],
)
def test_a_malformed_stale_or_oversized_request_changes_nothing(table, ann, fields, status):
    assert rejected(table, ann, *ann.request("damage 1", **fields)) == status


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("X-Hud-Signature", "", 401),
        ("X-Hud-Signature", "0" * 64, 401),
        ("X-Hud-Signature", "é", 401),
        ("X-SecondLife-Owner-Key", OTHER_KEY, 403),
    ],
)
def test_an_unsigned_or_misaddressed_request_changes_nothing(table, ann, header, value, status):
    body, headers = ann.request("damage 1")
    assert rejected(table, ann, body, headers | {header: value}) == status


def test_an_altered_body_is_refused(table, ann):
    body, headers = ann.request("damage 1")
    assert rejected(table, ann, body.replace(b"damage%201", b"damage%209"), headers) == 401


@pytest.mark.parametrize("extra", [b"&cmd=sheet", b"&note=%ff", b"&note=\xff"])
def test_a_repeated_field_or_broken_text_is_malformed(table, ann, extra):
    body, headers = ann.request("damage 1")
    headers["X-Hud-Signature"] = sign(table.secret, body + extra)
    assert rejected(table, ann, body + extra, headers) == 400


@pytest.mark.parametrize("community", ["", "other", "{main}", "a/b", "x" * 300])
def test_an_unknown_community_is_404_in_plain_text(table, ann, community):
    body, headers = ann.request("roll")
    response = table.client.post(f"/hud/v1/{community}", data=body, headers=headers)
    assert (response.status_code, lines_within_limits(response.data)[0][0]) == (404, "refused")


def test_communities_share_neither_secrets_nor_characters(server, table, ann):
    other = Table(server, community="other")
    assert other.post(*ann.request("sheet")).status_code == 401
    ann.table = other
    assert "no character" in ann.do("sheet").refused


def test_a_resend_gets_the_first_reply_even_once_stale(table, ann):
    request = ann.request("damage 3")
    first = table.post(*request).data
    assert table.post(*request).data == first
    table.wait(800)
    assert table.post(*request).data == first
    assert ann.value("health") == 37


def test_a_resent_roll_is_not_rolled_again(table, ann):
    request = ann.request("roll 10d100")
    assert len({table.post(*request).data for _ in range(5)}) == 1
    assert len(table.events(kind="roll")) == 1


def test_an_id_cannot_be_used_for_another_body(table, ann):
    table.post(*ann.request("sheet", id="the-same-id"))
    assert rejected(table, ann, *ann.request("damage 1", id="the-same-id")) == 409


def test_an_avatar_over_its_rate_is_told_to_retry_and_others_carry_on(table, ann):
    bob = table.player("Bob")
    table.server.rate_limit = 3
    requests = [ann.request("damage 1") for _ in range(4)]
    responses = [table.post(*request) for request in requests]
    assert [response.status_code for response in responses] == [200, 200, 200, 429]
    assert lines_within_limits(responses[3].data) == [["retry", "20"]]
    assert table.post(*requests[0]).data == responses[0].data
    assert ann.value("health") == 37
    assert bob.do("roll").said


def test_a_store_that_is_away_means_retry():
    with ThrowawayRedis() as redis_server:
        table = Table(Server(Store(redis_server.client()), TableDice(), Clock()))
        ann = table.player("Ann")
    response = table.post(*ann.request("roll"))
    assert (response.status_code, lines_within_limits(response.data)[0][0]) == (429, "retry")


def test_a_fault_in_the_server_is_not_a_5xx_and_changes_nothing(table, ann, monkeypatch):
    monkeypatch.setattr("hudserver.commands.terminal.show_status", None)
    assert rejected(table, ann, *ann.request("damage 1")) == 200


@pytest.mark.parametrize("name", ["(Loading...)", "", "???"])
def test_the_known_name_is_kept_while_the_grid_has_none(table, name):
    assert table.avatar("Bob").do("roll", name=name).said.startswith("Bob rolls")


def test_a_body_that_was_cut_short_is_asked_for_again(table, ann):
    body, headers = ann.request("damage 1")
    cut = {"CONTENT_LENGTH": str(len(body))}
    response = table.client.post("/hud/v1/main", data=body[:-5], headers=headers, environ_overrides=cut)
    assert (response.status_code, lines_within_limits(response.data)[0][0]) == (429, "retry")
