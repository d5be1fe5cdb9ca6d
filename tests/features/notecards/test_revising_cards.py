"""An imported character that a GM sends back, and that its player revises in the builder."""

from copy import deepcopy

import pytest

from hudserver.errors import Refusal
from hudserver.features.creation.rules.findings import findings_of
from hudserver.features.creation.service import admission
from hudserver.features.notecards import service as imports
from tests.cards import NEW, VETERAN
from tests.features.notecards.importing import imported
from tests.visitor import Visitor

BUILD = "/c/main/build"


def revised(table, player, **answers):
    character = player.sheet.id
    table.run(lambda game: admission.reject(game, game.sheet(character), "Not yet"))
    web = Visitor(table, player)
    web.post(f"{BUILD}/revise", character=character)
    return web.post(BUILD, do="finish", **answers)


@pytest.mark.parametrize("card", [NEW, VETERAN], ids=["new", "veteran"])
def test_renaming_changes_only_the_name_however_often(table, card):
    ann = imported(table, card)
    before, found = deepcopy(ann.sheet.character), findings_of(ann.sheet)
    for name in ("Mojo", "Jojo"):
        assert revised(table, ann, **{"name.name": name}).status_code == 200
        after = ann.sheet.character
        assert (after.name, after.status) == (name, "pending")
        for part in ("values", "profile", "items", "traits"):
            assert getattr(after, part) == getattr(before, part)
        now = findings_of(ann.sheet)
        assert (now.disagreements, now.unplaced) == (found.disagreements, found.unplaced)


def test_a_changed_number_or_trait_is_carried_over_and_the_gm_reviews_the_result(table):
    ann = imported(table, VETERAN)
    character = ann.sheet.id
    read = table.run(lambda game: imports.review(game, character)).version
    revised(table, ann, **{"specialisations.dodge": "30", "backgrounds.positive_1": "Ex-pilot"})
    names = {trait.name for trait in ann.sheet.character.traits.values()}
    assert {"Ex-pilot", "Saved <b>Level 9</b>"} <= names and "Ex-soldier" not in names
    assert [ann.value(key) for key in ("prestige", "hacking", "credits")] == [450, 75, 12_340]
    assert ann.sheet.stored("dodge") == 30
    with pytest.raises(Refusal, match="disagrees"):
        table.run(lambda game: admission.approve(game, game.sheet(character)))
    with pytest.raises(Refusal, match="Review it again"):
        table.run(lambda game: imports.accept(game, character, read))


def test_a_revision_cannot_break_a_rule_that_the_card_kept(table):
    ann = imported(table, NEW)
    assert revised(table, ann, **{"attributes.charisma": "30"}).status_code == 422
    assert ann.value("charisma") == 10


def test_gear_that_is_chosen_in_a_revision_is_paid_for(table):
    ann = imported(table, NEW)
    revised(table, ann, **{"starting_gear.kit": "hacker"})
    assert "hacking_deck" in {item.kind for item in ann.sheet.character.items.values()}
    assert ann.value("credits") < 1500
    assert findings_of(ann.sheet).disagreements == []


def test_a_revision_on_the_hud_keeps_as_much(table):
    ann = imported(table, VETERAN)
    before = deepcopy(ann.sheet.character)
    table.run(lambda game: admission.reject(game, game.sheet(before.id), "Not yet"))
    for command in ("draft revise", "draft name Mojo", "draft finish"):
        ann.ok(command)
    after = ann.sheet.character
    assert (after.name, after.values, after.items) == ("Mojo", before.values, before.items)
