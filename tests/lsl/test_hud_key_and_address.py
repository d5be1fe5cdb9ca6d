"""The personal key and a moved address: what they outlast, and who never gets them."""

import pytest

from tests.lsl.stand_in import URL, hud_script, reply, sent, signature
from tests.region import Response

KEY = "ab" * 32
NEW_URL = "https://new.example/hud/v1/main"


@pytest.fixture
def paired(ann, hud, server):
    server.answers["pair"] = [("key", KEY), ("server", NEW_URL)]
    ann.type(11, "pair")
    return hud


def next_request(region, hud):
    hud.touch()
    request = region.requests[-1]
    assert request.form["cmd"] == "menu"
    return request


@pytest.mark.parametrize("upset", ["attach", "reset"])
def test_the_key_and_address_outlast(region, paired, upset):
    getattr(paired, upset)()
    request = next_request(region, paired)
    assert request.url == NEW_URL
    assert request.headers["X-Hud-Staff-Signature"] == signature(KEY, request.body)


def test_a_newer_script_for_the_same_community_keeps_the_key(region, paired):
    paired.replace_script(hud_script() + "\n// newer")
    assert "X-Hud-Staff-Signature" in next_request(region, paired).headers


def test_a_new_owner_gets_no_key_address_or_unfinished_click(region, ann, bob, paired):
    with region.at_once():
        paired.click("Tech")
        paired.click("Dice")
        paired.give_to(bob)
    region.requests.clear()
    paired.attach()
    ann.type(11, "damage 80")
    bob.type(11, "sheet")
    assert [(request.form["avatar"], request.form["cmd"]) for request in region.requests] == [
        (bob.key, "sync"),
        (bob.key, "sheet"),
    ]
    assert all(sent.url == URL and "X-Hud-Staff-Signature" not in sent.headers for sent in region.requests)
    assert KEY not in str(paired.linkset_data)


@pytest.mark.parametrize(
    ("url", "secret"), [(URL, "other"), ("https://hud.example/hud/v1/other", "test-secret")]
)
def test_another_community_gets_neither_and_can_keep_its_own(region, ann, paired, server, url, secret):
    server.secret = secret
    paired.replace_script(hud_script(url, secret))
    request = next_request(region, paired)
    assert request.url == url and "X-Hud-Staff-Signature" not in request.headers
    assert KEY not in str(paired.linkset_data)
    ann.type(11, "pair")
    paired.reset()
    assert "X-Hud-Staff-Signature" in next_request(region, paired).headers


def test_the_key_is_stored_behind_a_password(paired):
    assert [bool(password) for value, password in paired.linkset_data.values() if KEY in value] == [True]


def test_the_key_stays_out_of_an_object_that_the_next_owner_could_modify(region, paired):
    paired.next_owner_can_modify = True
    paired.attach()
    assert KEY not in str(paired.linkset_data)
    assert "X-Hud-Staff-Signature" in next_request(region, paired).headers


@pytest.mark.parametrize(
    "answer",
    [Response(499), Response(502), Response(404, b"<html>"), reply(("refused", "Wrong secret."), status=401)],
    ids=lambda answer: str(answer.status),
)
def test_a_new_address_that_never_answers_is_left_and_gets_no_click(region, ann, hud, server, answer):
    region.transport = lambda request: answer if request.url == NEW_URL else server(request)
    server.answers["sync"].append(("server", NEW_URL))
    ann.teleport()
    hud.click("Tech")
    region.run(500)
    assert [request.url for request in sent(region, "roll tech")] == [URL]
    assert 1 <= sum(request.url == NEW_URL for request in region.requests) <= 3
    assert ann.heard == ["did roll tech"]
    region.transport = server
    region.run(600)
    assert next_request(region, hud).url == NEW_URL
