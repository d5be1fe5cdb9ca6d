import pytest

from hudserver.errors import Refusal
from hudserver.services import avatars
from hudserver.services.access import roles
from hudserver.services.actor import Actor, Role
from tests.api.calls import ANN, BO, COMMUNITIES, C, fault, pages


def test_a_new_community_has_its_own_secret_and_settings(api):
    body = {"id": "docks", "ruleset": "insilico", "settings": {"criticals": "bands"}}
    made = api.post(COMMUNITIES, json=body)
    assert (made.status_code, made.json["id"], made.json["ruleset"]) == (201, "docks", "insilico")
    assert (made.json["settings"]["criticals"], made.json["settings"]["channel"]) == ("bands", 11)
    assert made.json["hud_secret"] != api.get(C).json["hud_secret"]
    assert api.get(f"{COMMUNITIES}/docks").json == made.json


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"id": "club"}, (409, "id")),
        ({"id": "a{b}"}, (422, "id")),
        ({"ruleset": "../insilico"}, (422, "ruleset")),
        ({"settings": {"criticals": "often"}}, (422, "settings.criticals")),
        ({"settings": {"chanel": 5}}, (422, "settings.chanel")),
        ({"settings": []}, (422, "settings")),
        ({"colour": "red"}, (422, "colour")),
    ],
)
def test_a_refused_community_is_not_made(api, change, expected):
    assert fault(api.post(COMMUNITIES, json={"id": "docks", "ruleset": "insilico", **change})) == expected
    assert fault(api.get(f"{COMMUNITIES}/docks")) == (404, "community")


def test_communities_are_listed_in_pages_without_secrets(api):
    for name in ("b", "a"):
        api.post(COMMUNITIES, json={"id": name, "ruleset": "insilico"})
    listed = [item for page in pages(api, COMMUNITIES, limit=1) for item in page]
    assert [item["id"] for item in listed][:3] == ["a", "b", "club"]
    assert not any("hud_secret" in item for item in listed)


def test_a_patch_changes_only_the_settings_named_and_null_restores_one(api):
    api.patch(f"{C}/settings", json={"channel": 7, "roll_days": 30})
    changed = api.patch(f"{C}/settings", json={"channel": None}).json
    assert (changed["channel"], changed["roll_days"]) == (11, 30)
    assert api.get(f"{C}/settings").json == changed


@pytest.mark.parametrize("channel", [0, True, 7.5, "seven", [7], 10**30])
def test_a_bad_setting_changes_none(api, channel):
    response = api.patch(f"{C}/settings", json={"roll_days": 30, "channel": channel})
    assert fault(response) == (422, "settings.channel")
    assert api.get(f"{C}/settings").json["roll_days"] == 90


def test_a_granted_code_pairs_and_a_revoked_key_stops_working(api, server):
    code = api.put(f"{C}/roles/{ANN}", json={"role": "gm"}).json["pairing_code"]
    key = server.run("club", Actor(ANN), lambda game: roles.pair(game, code))
    paired = Actor(ANN, holds_key=key.__eq__)
    assert server.run("club", paired, lambda game: game.role) is Role.GM
    assert api.get(f"{C}/roles").json["items"] == [{"avatar": ANN, "name": "", "role": "gm", "paired": True}]

    revoked = api.delete(f"{C}/roles/{ANN}")
    assert (revoked.status_code, revoked.data) == (204, b"")
    assert server.run("club", paired, lambda game: game.role) is Role.PLAYER
    assert api.get(f"{C}/roles").json == {"items": [], "next": None}


def test_a_new_grant_voids_the_older_code(api, server):
    older, _ = (api.put(f"{C}/roles/{ANN}", json={"role": "gm"}).json["pairing_code"] for _ in range(2))
    with pytest.raises(Refusal, match="not a pairing code"):
        server.run("club", Actor(ANN), lambda game: roles.pair(game, older))


def test_a_role_goes_to_a_username_once_that_avatar_has_connected(api, server):
    assert fault(api.put(f"{C}/roles/bo.lee", json={"role": "admin"})) == (404, "avatar")
    server.run("club", Actor(BO), lambda game: avatars.note_visit(game, "Bo Lee", 1))
    assert api.put(f"{C}/roles/bo.lee", json={"role": "admin"}).json["avatar"] == BO
    assert fault(api.put(f"{C}/roles/Bo Lee", json={"role": "operator"})) == (422, "role")
