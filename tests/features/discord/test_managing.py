import gzip

import pytest

from hudserver.features.discord.service.sender import Sender
from hudserver.runtime.doctor.examination import check_features
from hudserver.services.actor import OPERATOR
from hudserver.services.background import communities_needing
from hudserver.services.records import backups
from tests.api.calls import C, fault
from tests.backups.stores import backed_up, bring_in
from tests.features.discord.stand_in import ADDRESS, ID, TOKEN
from tests.visitor import Visitor
from tests.web.pages import words

API, PAGE = f"{C}/discord", "/c/main/discord"


def test_the_api_sets_tests_and_removes_a_webhook(api, server, discord):
    assert api.get(API).status_code == 404
    made = api.put(API, json={"address": ADDRESS, "kinds": [" Awards", "approvals", "awards"]}).json
    assert (made["kinds"], made["state"]) == (["approvals", "awards"], "working")
    assert made["address"] == f"https://discord.com/api/webhooks/{ID}/…"
    assert api.put(API, json={"kinds": []}).json["address"] == made["address"]
    for _ in range(2):
        assert api.post(f"{API}/test").json["test_waiting"]
    assert discord.requests == []
    for _ in range(2):
        server.clock.now += 5
        Sender(server, discord.connect).turn("club")
    assert discord.lines == ["**Test** This channel is connected to the community club."]
    assert api.get(API).json["test_sent"]
    assert TOKEN not in api.get(f"{C}/events").text + api.get(API).text
    assert api.delete(API).status_code == 204
    assert not server.store.client.keys("*doc:discord*")
    assert communities_needing(server.store, "discord") == []


@pytest.mark.parametrize(
    ("body", "field"),
    [
        ({}, "address"),
        ({"address": ADDRESS + "/x"}, "address"),
        ({"address": [ADDRESS]}, "address"),
        ({"address": ADDRESS, "kinds": [ADDRESS]}, "kinds"),
    ],
)
def test_bad_input_names_its_field_and_never_the_address(api, body, field):
    answer = api.put(API, json=body)
    assert (fault(answer), TOKEN in answer.text) == ((422, field), False)
    assert api.get(API).status_code == 404


def test_the_page_is_offered_in_settings_and_never_shows_the_address(table, discord):
    ada = Visitor(table, table.gm("Ada", role="admin"))
    assert PAGE not in ada.get("/c/main/").text
    assert PAGE in ada.get("/c/main/settings").text
    assert "use a staff channel" in words(ada.get(PAGE))
    refused = ada.post(PAGE, address=ADDRESS + "/x", awards="yes")
    assert "not the whole address" in words(refused)
    saved = ada.post(PAGE, address=ADDRESS, awards="yes")
    assert PAGE in ada.get("/c/main/").text
    kept = ada.post(PAGE, address="", missions="yes")
    assert 'name="missions" value="yes" checked' in kept.text
    assert 'name="awards" value="yes" checked' not in kept.text
    assert TOKEN not in refused.text + saved.text + kept.text
    assert "test message is waiting" in words(ada.post(f"{PAGE}/test"))
    Sender(table.server, discord.connect).turn("main")
    assert "Discord took the test message" in words(ada.get(PAGE))
    assert "is removed" in words(ada.post(f"{PAGE}/remove"))


@pytest.mark.parametrize("source", ["export", "renamed backup"])
def test_an_export_or_a_copy_has_no_address_and_says_so(table, award, link, discord, source):
    server, receipt = table.server, award()
    export = b"".join(backups.one_community(server, "main", OPERATOR))
    assert TOKEN.encode() not in gzip.decompress(export)
    table.community = "main" if source == "export" else "copy"
    bring_in(
        server, export if source == "export" else backed_up(server), "main", table.community, replace=True
    )
    link.drain()
    assert (discord.requests, link.status.state, link.status.address) == ([], "stopped", None)
    assert "not part of an export" in words(
        Visitor(table, operator=True).get(f"/c/{table.community}/discord")
    )
    link.save(ADDRESS)
    link.drain()
    assert discord.receipts == [receipt]


def test_doctor_reports_each_state(table, award, link, discord):
    def verdict():
        [finding] = check_features(table.server, ["main"])
        assert TOKEN not in str(finding)
        return finding.verdict, link.status.state

    assert verdict() == ("ok", "working")
    award()
    table.wait(61)
    assert verdict() == ("problem", "late")
    discord.answer(502)
    link.turn()
    assert verdict() == ("note", "retrying")
    discord.answer(404)
    link.drain()
    assert verdict() == ("problem", "stopped")


def test_doctor_is_silent_where_there_is_no_webhook(table):
    assert list(check_features(table.server, ["main"])) == []
