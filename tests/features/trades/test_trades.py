"""Trades and payments."""

import pytest

from hudserver.services.sheets import characters
from tests.shared.gear import click, items, wear_down


def test_a_trade_built_by_menus_carries_wear_and_rounds(table):
    ann = table.player("Ann", items=["pistol", "pistol", "medkit", "medkit", "medkit"])
    bo = table.player("Bo", items=["armoured_vest"])
    wear_down(ann, "pistol.2", shots_fired=5)
    wear_down(bo, "armoured_vest", wear=7)
    ann.do("menu")
    click(ann, "Gear…", "Trade", "Bo", "Pistol 2", "Medkit", "Other…")
    ann.answer("2")
    click(ann, "Done", "Credits", "100", "Armoured Vest", "Send offer")
    assert (
        "Pistol (7/12 rounds) and 2 × Medkit in return for Armoured Vest (durability 43/50)"
        in bo.sync().prompt
    )
    click(bo, "Accept")
    assert (items(bo)["pistol"].shots_fired, items(bo)["medkit"].count, bo.value("credits")) == (5, 2, 1400)
    assert (items(ann)["armoured_vest"].wear, items(ann)["medkit"].count, ann.value("credits")) == (
        7,
        1,
        1600,
    )
    assert "pistol.2" not in items(ann)
    assert len(table.events(kind="transfer")) == 1


def test_a_typed_count_takes_several_copies(table):
    ann, bo = table.player("Ann", items=["pistol", "pistol", "knife"]), table.player("Bo")
    ann.ok("trade bo 2 Pistols, knife FOR 1,000 credits", via="chat")
    click(ann, "Yes")
    bo.ok("accept")
    assert (set(items(bo)), ann.value("credits")) == ({"pistol", "pistol.2", "knife"}, 2500)


@pytest.mark.parametrize(
    ("meanwhile", "cause"),
    [
        (lambda ann, bo: wear_down(ann, "pistol", shots_fired=1), "no longer has Pistol (12/12"),
        (lambda ann, bo: ann.ok("discard pistol"), "no longer has"),
        (lambda ann, bo: ann.ok("pay Bo 1 salvage"), "can no longer pay"),
        (lambda ann, bo: bo.ok("shop buy machine gun"), "has 400 Credits"),
    ],
)
def test_a_trade_moves_what_was_shown_or_nothing(table, meanwhile, cause):
    ann, bo = table.player("Ann", items=["pistol"], salvage=1), table.player("Bo")
    ann.ok("trade Bo pistol and 1 salvage for 500 credits")
    meanwhile(ann, bo)
    before = ann.sheet.character, bo.sheet.character
    assert cause in bo.do("accept").refused
    assert (ann.sheet.character, bo.sheet.character) == before


def test_nothing_passes_between_characters_of_one_avatar(table):
    ann = table.player("Ann", "Mojo")
    table.run(lambda game: characters.create_by_staff(game, ann.key, "Alt", {}))
    for command in ("pay Mojo 5", "trade Mojo 5 credits for nothing"):
        assert "one avatar" in ann.do(command).refused


def test_paying_by_menus_ends_in_a_confirmation(table):
    ann, bo = table.player("Ann", salvage=9), table.player("Bo")
    ann.do("pay")
    assert "Pay Bo 5 Salvage?" in click(ann, "Bo", "Salvage", "5").prompt
    click(ann, "Yes")
    assert (ann.value("salvage"), bo.value("salvage")) == (4, 5)
