"""Every later version must pass this with the fixtures as they were committed."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from hudserver.features.scenes.service.scenes import SCENE
from hudserver.services.access import operator
from hudserver.services.records.restoring import every_kind
from hudserver.store.records import FORMAT
from hudserver.web.application import create_app
from tests.backups.stores import restore, stored_and_summed
from tests.fixtures.make_backup import characters_of
from tests.table import Player, Table

FIXTURES = Path(__file__).parent.parent / "fixtures"


def table_at(server, community, secret):
    table = Table.__new__(Table)
    table.server, table.community, table.secret, table.players = server, community, secret, []
    table.client = create_app(server).test_client()
    return table


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_backup_of_every_format_opens_whole_and_plays_on(server, redis_client, number):
    facts = json.loads((FIXTURES / f"format-{number}.json").read_text())
    server.clock.now, server.admin_token = facts["time"] + 10, None
    restore(server, (FIXTURES / f"format-{number}.backup").read_bytes())

    assert operator.is_operator(server, facts["admin_token"])
    kinds = every_kind()
    for key in redis_client.scan_iter("hud:*:doc:*"):
        kinds[key.decode().split(":")[3]].decode(redis_client.get(key))
    assert server.store.community_ids() == sorted(facts["communities"])
    for community, known in facts["communities"].items():
        plays_on(table_at(server, community, known["hud_secret"]), SimpleNamespace(**known))


def plays_on(table, known):
    assert len(table.events()) == known.events
    assert {each.name: each.values for each in table.run(characters_of)} == known.values
    assert table.run(lambda game: game.rules.name) == "House rules"
    ann, bob, gm = (Player(table, name, key) for name, key in known.avatars.items())
    gm.personal_key = known.personal_key

    assert "Good play" in ann.sync().told + ann.ok("history").told
    assert "2d6" in bob.ok(f"verify {known.receipt}").told
    headers = {"Authorization": f"Bearer {known.api_token}"}
    path = f"/api/v1/communities/{table.community}/events/{gm.ok('award Bob 3 Welcome back').receipt}"
    assert table.client.get(path, headers=headers).json["changes"][0]["delta"] == 3

    scene = ann.sheet.character.scene
    assert table.run(lambda game: game.tx.need(SCENE, scene)).fight
    assert not all(each.do("pass").refused for each in (ann, bob))
    gm.ok("character approve Cy")
    stored, summed = table.run(stored_and_summed)
    assert stored == summed
