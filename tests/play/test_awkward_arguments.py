"""Names, amounts and modifiers as people type them, in effects, objects, factions, missions, pay and grants."""

import pytest

from hudserver.services.house_rules import revisions
from tests.features.pay.wearers import send, stipend
from tests.shared.objects import Prop
from tests.shared.pay import start_paying


@pytest.fixture
def ann(table):
    return table.player("Ann", "★ D’Arcy ★", agility=20, credits=5000)


@pytest.fixture
def gm(table, ann):
    gm = table.gm()
    start_paying(table)
    Prop(table, "crate", "Joe’s ★ Box")
    gm.ok("faction create Hell’s ★ Angels")
    gm.ok("faction ranks Hell’s ★ Angels King’s Man, ★Boss★")
    return gm


@pytest.mark.parametrize(
    "modifier",
    [
        "agility －５",
        "agility－５",
        "agility - ５",
        "agility (-5)",
        "agility[-5]",
        "(agility -5)",
        "－５ agility",
    ],
)
def test_an_effects_modifier_applies_however_it_is_written(ann, gm, modifier):
    assert "dizzy" in gm.ok(f"effect Ann dizzy {modifier} for １h").text
    assert ann.value("agility") == 15


def test_a_modifier_of_nothing_is_not_taken_for_part_of_an_effects_name(gm):
    assert "Say what" in gm.do("effect Ann dizzy (-5)").refused


@pytest.mark.parametrize(
    "typed",
    [
        "effect Ann dizzy agility -1 000",
        "grant near 1 000 credits raid",
        "take Ann 1 000 credits fine",
        "reputation Ann agis 1 000 raid",
        "mission new Heist 1 000 credits",
        "event add friday 8pm 120 1 000 once region Market",
        "object set Joe's Box gives 1 000 credits",
        "object set Joe's Box sells pistol for 1 000",
    ],
)
def test_an_amount_with_a_space_in_it_is_refused_with_the_cause(gm, typed):
    assert "one number" in send(gm, typed).refused


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("modifier (-20)", "modifier -20"),
        ("modifier －２０", "modifier -20"),
        ("weekly １０", "weekly cap 10"),
        ("gives ３：２ salvage；１：nothing", "gives 3: 2 salvage; 1: nothing"),
        ("sells pistol for ５００", "sells 1 pistol for 500 credits"),
        ("faction Hell's Angels", "faction hell’s ★ angels"),
    ],
)
def test_an_objects_setting_is_read_however_it_is_written(gm, typed, stored):
    assert stored in gm.ok(f"object set Joe's Box {typed}").told


def test_an_objects_dice_with_two_readings_are_refused(gm):
    assert "could mean" in gm.do("object set Joe's Box damage 2d20+5 d1").refused


def test_a_minus_that_stands_apart_is_never_dropped(ann, gm):
    assert gm.do("reputation Ann agis - 5 rude").refused
    assert "-5" in gm.ok("reputation Ann agis (-5) rude").told
    assert ", -20:" in ann.ok("roll hacking - 20").said


def test_factions_and_ranks_are_found_with_any_apostrophe_and_without_ornaments(table, ann, gm):
    gm.ok("faction add Hell's Angels D'Arcy")
    assert "★Boss★" in gm.ok("faction rank Ann boss").text
    assert "King’s Man" in gm.ok("faction rank Ann King's Man").text
    gm.ok("object set Joes Box faction hells angels")
    assert "rank King’s Man" in gm.ok("object set Joes Box rank King`s Man").told
    stipend(table, "Dues", 5, faction="Hell's Angels", rank="Boss")
    assert "already stands for" in gm.do("faction create Hell's Angels").refused


def test_missions_events_effects_and_items_are_found_in_the_same_way(table, ann, gm):
    gm.ok('mission new "★Dead Man’s Hand★" ５ credits')
    assert ann.ok("claim dead man's").receipt
    assert send(gm, "event add friday ８pm １２０ 10 once region Joe’s Market").receipt
    assert "Joe’s Market" in gm.ok("event cancel Joe's Market").prompt
    gm.ok('effect Ann "Widow’s Kiss"')
    gm.ok("effect end Ann Widow's Kiss")
    rules = "extends = 'insilico'\n[items.bow]\nlabel = 'Hunter’s Bow'"
    table.run(lambda game: revisions.apply(game, rules))
    assert "Hunter’s Bow" in gm.ok("grant Ann Hunter's Bow prize").text


@pytest.mark.parametrize(
    "command",
    ["effect {} dizzy", "grant {} 5 credits raid", "faction add agis {}", "earnings {}", "pay {} 5"],
)
def test_who_is_read_alike_in_every_command(table, ann, gm, command):
    table.player("Vesper", "Other")
    table.player("Cy", "Vesper")
    actor = table.player("Bo") if command.startswith("pay") else gm
    assert "could be the avatar Vesper" in actor.do(command.format("Vesper")).refused
    actor.ok(command.format(f"secondlife:///app/agent/{ann.key}/mention"))
