import csv
import io

import pytest

from hudserver.features.factions import service
from hudserver.services.actor import OPERATOR
from hudserver.services.records import audit, exports
from tests.menus import click
from tests.table import Table


@pytest.fixture
def sim(table):
    """A game whose rules have no factions, with one that a GM has founded. Ann leads it."""
    sim = Table(table.server, "d20", "keep")
    sim.ann, sim.bob, sim.gail = sim.player("Ann"), sim.player("Bob"), sim.gm()
    for typed in (
        "create The Night Watch",
        "ranks night watch Recruit,Guard; Captain",
        "add NIGHT_WATCH ann",
    ):
        sim.gail.ok(f"faction {typed}")
    sim.gail.ok("leader appoint ann")
    return sim


def place(player):
    return player.table.run(lambda game: service.membership(game, game.sheet_of(player.key)))


def test_menus_have_no_factions_until_one_is_founded(table):
    plain = Table(table.server, "d20", "plain")
    gm = plain.gm()
    assert "Factions" not in gm.ok("menu GM/Manage").labels
    gm.ok("faction create")
    gm.answer("Dockers")
    gm.pick("Ranks")
    gm.answer("Hand, Boss")
    assert "Hand, Boss" in click(gm, "GM…", "Manage…", "Factions", "Dockers").prompt


def test_a_leader_invites_promotes_demotes_and_expels_by_menus(sim):
    assert "takes an invitation" in sim.bob.do("faction join night watch").refused
    assert "Only a member" in sim.bob.do("faction roster night watch").refused
    click(sim.ann, "Advance…", "Faction", "Invite", "Bob")
    assert "invites Bob to join The Night Watch" in sim.bob.sync().prompt
    sim.bob.pick("Accept")
    assert place(sim.bob) == ("night_watch", "Recruit", 0)
    click(sim.ann, "Advance…", "Faction", "Promote", "Bob")
    assert "Guard: Bob" in sim.bob.ok("faction roster").told
    assert "Faction: The Night Watch; Rank: Guard" in sim.bob.ok("sheet").told
    assert sim.bob.do("faction expel ann").refused
    click(sim.ann, "Advance…", "Faction", "Demote", "Bob")
    assert place(sim.bob).rank == "Recruit"
    click(sim.ann, "Advance…", "Faction", "Expel", "Bob", "Yes")
    assert place(sim.bob) is None


@pytest.mark.parametrize("meanwhile", ["leader dismiss ann", "faction disband night watch"])
def test_an_invitation_is_checked_again_when_it_is_accepted(sim, meanwhile):
    sim.ann.ok("faction invite bob")
    sim.gail.ok(meanwhile)
    assert "have changed" in sim.bob.do("accept").refused


def test_members_keep_up_with_changes_and_the_audit_agrees(sim):
    sim.gail.ok("faction rename night watch Wardens")
    sim.gail.ok("faction ranks wardens Cadet, Guard, Captain")
    assert place(sim.ann) == ("night_watch", "Cadet", 0)
    sim.ann.ok("faction invite bob")
    sim.gail.ok("faction ranks wardens Guard, Captain")
    assert place(sim.ann) == ("night_watch", "", -1)
    sim.gail.ok("faction disband wardens")
    assert (sim.ann.sheet.character.profile, sim.ann.sheet.character.traits) == ({}, {})
    assert list(audit.begin(sim.server, "keep", OPERATOR)) == []


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("create night-watch", "already stands for"),
        ("create Everyone", "already means something"),
        ("create 12", "have a letter"),
        (f"create {'x' * 41}", "at most 40"),
        ("ranks night watch A, a", "name of its own"),
    ],
)
def test_bad_names_are_refused(sim, typed, cause):
    assert cause in sim.gail.do(f"faction {typed}").refused


def test_a_rulesets_faction_is_not_changed_by_a_gm(table):
    assert "house rules" in table.gm().do("faction disband agis").refused


def test_the_csv_is_narrowed_and_gains_its_columns_last(sim):
    def rows(faction):
        file = sim.run(lambda game: exports.roster_csv(game, {"faction": faction}))
        return list(csv.reader(io.StringIO(file.decode("utf-8-sig"))))

    head, ann = rows(" the NIGHT watch")
    assert head[:4] + head[-3:] == ["id", "avatar", "name", "status", "faction", "rank", "last_seen"]
    assert ann[-3:] == ["The Night Watch", "Recruit", "2027-01-15 20:00:00"]
    assert [row[2] for row in rows("none")[1:]] == ["Bob"]
