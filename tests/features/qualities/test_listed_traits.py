"""Qualities and flaws that the game lists, when a new character chooses them."""

from hudserver.features.notecards.rules.audit import disagreements
from hudserver.features.notecards.rules.reader import read
from hudserver.features.notecards.rules.writer import write
from hudserver.features.qualities.rules import held
from tests.shared import fsrpg
from tests.visitor import Visitor

table = fsrpg.table


def make(table, quality, flaw):
    ann = table.avatar("Ann")
    for line in ("preset brawler", "name Cloud", f"traits quality {quality}", f"traits flaw {flaw}"):
        ann.ok(f"draft {line}")
    return ann, ann.ok("draft finish").told


def tags(player):
    return [tag for trait in held(player.sheet).values() for tag in trait.tags]


def test_starters_work_at_once_however_they_are_spelt_and_the_gms_are_told(table):
    gm = table.gm()
    ann, told = make(table, "TOUGH", "gun shy")
    assert (ann.value("hp"), ann.value("hp_max"), tags(ann)) == (16, 16, ["bars:gun"])
    for text in (told, gm.sync().told):
        assert "Quality “Tough”: Maximum HP +3. Flaw “Gun-shy”: cannot use Gun moves" in text


def test_any_other_waits_for_a_gm_and_both_are_told_so(table):
    gm = table.gm()
    ann, told = make(table, "Chaos Control", "Vain")
    assert tags(ann) == []
    for text in (told, gm.sync().told):
        assert "“Chaos Control”: no effect until a GM gives it" in text
    gm.ok("trait give Cloud quality Chaos Control")
    assert tags(ann) == ["waives:chaos"]


def test_a_review_offers_to_give_a_waiting_trait_its_effects(table):
    table.set(approval=True)
    gm = table.gm()
    ann, _ = make(table, "Chaos Control", "Clumsy")
    assert "Chaos Control" in gm.sync().told
    assert "Clumsy" not in gm.ok("character review Cloud").labels
    gm.pick("Chaos Control")
    assert tags(ann) == ["waives:chaos"]


def test_a_players_own_words_change_nothing_and_disturb_no_gm(table):
    gm = table.gm()
    ann, _ = make(table, "Brave", "Vain")
    assert (ann.value("hp"), gm.sync().told) == (13, "")


def test_a_quality_named_as_the_flaw_brings_a_warning_and_no_effect(table):
    assert "is a quality in this game" in table.avatar("Bo").ok("draft traits flaw Tough").told
    assert make(table, "Brave", "Tough")[0].value("hp") == 13


def test_the_dialog_and_the_builder_offer_them_with_their_effects(table):
    ann = table.avatar("Ann")
    asked = ann.ok("draft traits flaw")
    assert ("Clumsy: AGL -1" in asked.prompt, "Other…" in asked.labels, "Tough" in asked.labels) == (
        True,
        True,
        False,
    )
    assert "Clumsy: AGL -1" in Visitor(table, ann).get("/c/main/build").text


def test_the_card_of_such_a_character_agrees_with_the_rules(table):
    sheet = make(table, "Tough", "Gun-shy")[0].sheet
    assert disagreements(read(sheet.rules, write(sheet))) == []
