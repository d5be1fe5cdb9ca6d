import msgspec
import pytest

from hudserver.features.missions.service import MISSION, Mission
from hudserver.rules.character import Condition
from hudserver.rules.inventory import count_of
from tests.menus import click
from tests.shared import standing

ann, gm = standing.ann, standing.gm


def test_a_mission_is_set_claimed_and_closed_by_menus(table, ann, gm):
    inspired, late = table.gm("Ivy", role="inspired"), table.player("Cy")
    click(gm, "GM…", "Rewards…", "New mission")
    gm.answer('The "lost" courier 2')
    for label in ("Prestige", "50", "Add reward", "Medkit", "5", "Briefing"):
        gm.pick(label)
    gm.answer("Ask at the docks")
    assert "pays 50 Prestige and 5 Medkit. “Ask at the docks”" in click(ann, "Advance…", "Missions").told
    receipt = click(ann, "Advance…", "Claim", 'The "lost" courier 2').receipt
    assert (ann.value("prestige"), count_of(ann.sheet, "medkit")) == (350, 5)
    assert receipt and not gm.sync().told and not inspired.sync().told, "they heard it said"
    assert 'Latest missions: The "lost" courier 2' in ann.do("sheet").told
    click(late, "Advance…", "Claim")
    click(gm, "GM…", "Rewards…", "End mission", 'The "lost" courier 2', "Yes")
    assert late.pick('The "lost" courier 2').refused
    assert late.value("prestige") == 0


def test_a_mission_typed_in_chat_takes_one_click(ann, gm):
    gm.do("mission new Heist credits 500", via="chat")
    assert gm.pick("Yes").receipt
    ann.do("claim heist", via="chat")
    assert ann.pick("Yes").receipt
    assert ann.value("credits") == 2000


def test_an_author_claims_only_where_the_community_allows(table, gm):
    gm.ok("mission new Heist 10 prestige")
    assert "You wrote" in gm.do("claim heist").refused
    table.set(staff_favour_self=True)
    gm.ok("claim heist")


@pytest.mark.parametrize(
    "words",
    [
        "Heist 5 prestige",
        "X done",
        "X -5 prestige",
        "X 100001 credits",
        "X 101 medkit",
        "X 5 hacking",
        "Two words 5 pool",
    ],
)
def test_a_bad_mission_is_refused(table, gm, words):
    gm.ok("mission new heist 1 salvage")
    assert gm.do(f"mission new {words}").refused
    assert len(table.events(kind="mission")) == 1


def test_old_marks_go_only_once_their_missions_are_closed(table, ann, gm):
    for number in range(9):
        gm.ok(f"mission new Job{number} 1 salvage")
        ann.ok(f"claim job{number}")
        table.wait(1)
        if number:
            gm.ok(f"mission close job{number}")
    assert "already claimed" in ann.do("claim job0").refused
    assert len(ann.sheet.character.conditions) == 6


def test_a_mission_pays_an_avatar_once_even_after_the_claimant_has_retired(table, gm):
    gm.ok("mission new Heist 100 prestige")
    cy = table.avatar("Cy")
    cy.ok("create hacker First")
    receipt = cy.ok("claim heist").receipt
    cy.ok("create hacker Second")
    assert "already claimed that mission, as First" in cy.do("claim heist").refused
    assert "(claimed)" in cy.ok("missions").told
    gm.ok(f"undo {receipt}")
    cy.ok("claim heist")
    assert cy.ok("character retire Second").receipt
    assert "as Second" in cy.do("claim heist").refused


@pytest.mark.parametrize("ending", ["per character", "Per Character brief Ask at the docks"])
def test_a_gm_can_let_each_character_claim(table, gm, ending):
    assert "for each character" in gm.ok(f"mission new Heist 100 prestige {ending}").told
    cy = table.avatar("Cy")
    for name in ("First", "Second"):
        cy.ok(f"create hacker {name}")
        cy.ok("claim heist")
        assert "already claimed" in cy.do("claim heist").refused


def test_who_can_claim_is_chosen_in_the_menu_too(gm):
    click(gm, "GM…", "Rewards…", "New mission")
    gm.answer("Heist")
    for label in ("Prestige", "50", "Per character"):
        gm.pick(label)
    assert "for each character" in gm.pick("Open it").told


def test_a_claim_made_under_the_first_release_counts_for_the_avatar(table):
    """That release stored no `once_per`, and left only this mark on the claimant."""
    cy = table.player("Cy", "First")

    def as_released(game):
        stored = b'{"id":"heist00001","title":"Heist","created":1,"values":{"prestige":100}}'
        game.tx.add(MISSION, "heist00001", msgspec.json.decode(stored, type=Mission))
        sheet = game.sheet_of(cy.key)
        sheet.character.conditions["mission:heist00001"] = Condition(1, details={"title": "Heist"})
        game.record("mission", "claimed", about=[sheet])

    table.run(as_released)
    cy.ok("create hacker Second")
    assert "as First" in cy.do("claim heist").refused
