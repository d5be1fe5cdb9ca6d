"""Every later version must pass this with the fixtures as they were committed."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from hudserver.features.gate.service import gates
from hudserver.features.scenes.service.scenes import SCENE
from hudserver.services.access import operator
from hudserver.services.actor import OPERATOR
from hudserver.services.house_rules import revisions
from hudserver.services.records import audit
from hudserver.services.records.restoring import every_kind
from hudserver.store.records import FORMAT
from hudserver.web.application import create_app
from tests.backups.stores import restore, stored_and_summed
from tests.features.pay import wearers
from tests.fixtures.make_backup import characters_of
from tests.shared.objects import Prop
from tests.shared.pay import start_paying
from tests.table import Answer, Player, Table, lines_within_limits, signed
from tests.visitor import Visitor

FIXTURES = Path(__file__).parent.parent / "fixtures"


def table_at(server, community, secret):
    table = Table.__new__(Table)
    table.server, table.community, table.secret, table.players = server, community, secret, []
    table.app = create_app(server)
    table.client = table.app.test_client()
    return table


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
@pytest.mark.slow
def test_a_backup_of_every_format_opens_whole_and_plays_on(server, redis_client, number):
    facts = json.loads((FIXTURES / f"format-{number}.json").read_text())
    server.clock.now, server.admin_token = facts["time"] + 10, None
    restore(server, (FIXTURES / f"format-{number}.backup").read_bytes())

    assert operator.is_operator(server, facts["admin_token"])
    server.admin_token = facts["admin_token"]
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
    takes_up_the_later_features(table, ann, bob, gm)
    stored, summed = table.run(stored_and_summed)
    assert stored == summed


def takes_up_the_later_features(table, ann, bob, gm):
    """Each one that the first release did not have, with its characters, beside the fight that it began."""
    table.players += [ann, bob, gm]
    assert "dizzy" in gm.ok("effect Ann dizzy for 1h").text.lower()
    gm.ok("announce The bar is open")
    assert "The bar is open" in bob.sync().told
    gm.ok("staff note Ann Patient")
    assert "Patient" in gm.ok("staff notes Ann").told
    gm.ok("faction create Dockers")
    gm.ok("faction add Dockers Bob")
    assert "Dockers" in bob.ok("faction").prompt

    desk = f"/c/{table.community}/scenes/{ann.sheet.character.scene}"
    assert "Stop the fight" in Visitor(table, gm).get(desk).text
    gm.ok("fight stop Ann")
    assert Prop(table, "door").use(ann).opened

    start_paying(table)
    wearers.play(table, 70, active=[ann, bob])
    assert table.events(kind="pay", character=bob.sheet.id)

    game = "insilico" if table.community == "main" else table.community
    table.run(lambda each: revisions.apply(each, f"extends = '{game}'\n[effects.blessed]\nlasts = '1d'"))
    gm.ok("effect Bob blessed")

    gate, now = table.run(lambda game: gates.create(game, "Gate")), table.server.clock()
    body, headers = signed(gate.key, ann.key, "link", now, object=gate.id)
    linked = table.client.post(f"/object/v1/{table.community}", data=body, headers=headers)
    own_key = Answer(lines_within_limits(linked.data)).last("own")[0]
    assert table.post(*signed(own_key, ann.key, "roll", now)).status_code == 200
    assert table.post(*ann.request("roll")).status_code == 401
    assert list(audit.begin(table.server, table.community, OPERATOR)) == []


def test_a_fight_offers_and_boosts_of_the_first_release_go_on_where_they_stopped(server):
    facts = json.loads((FIXTURES / "mid-play.json").read_text())
    server.clock.now = facts["time"] + 10
    restore(server, (FIXTURES / "mid-play.backup").read_bytes())
    goes_on(server, SimpleNamespace(**facts))


def goes_on(server, known):
    table = table_at(server, "main", known.hud_secret)
    ann, bob, cy, dee, gm = (Player(table, name, key) for name, key in known.avatars.items())
    gm.personal_key = known.personal_key
    # The release recorded these after its clock had been an hour ahead.
    assert "10 public rolls" in dee.ok(f"verify {known.roll}").told

    dee.ok("accept")
    assert dee.value("credits") == 960
    assert "Knife" in dee.ok("inventory").told
    bob.ok("accept")
    assert table.events(kind="roll_off")

    for _ in range(2):
        assert any(not each.do("attack").refused for each in (ann, bob))
    assert len(table.events(kind="attack")) == 3

    assert cy.value("perception") == known.unboosted + 5
    gm.ok("effect Cy dazzled perception -2 for 1h")
    assert cy.value("perception") == known.unboosted + 3
    table.wait(1800)
    assert cy.value("perception") == known.unboosted - 2
    takes_up_the_later_features(table, ann, bob, gm)
