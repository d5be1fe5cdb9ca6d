import html
import re

import pytest

from hudserver.features.creation.service import admission, drafts
from hudserver.services.actor import Actor
from hudserver.services.house_rules import revisions
from tests.table import Table
from tests.visitor import Visitor

BUILD = "/c/main/build"


def builder(table):
    ann = table.avatar("Ann")
    return ann, Visitor(table, ann)


def draft_of(player):
    return player.table.run(drafts.outcome, Actor(player.key))


@pytest.mark.parametrize("game", ["insilico", "fsrpg", "cyno"])
def test_a_character_can_be_built_without_scripts(server, game):
    table = Table(server, game)
    ann, web = builder(table)
    preset = table.run(lambda game: next(iter(game.rules.spec.presets)))
    page = web.post(BUILD, do="preset", preset=preset, **{"name.name": "Mojo"})
    rolls = re.findall('value="(roll .+?)"', page.text)
    assert bool(rolls) == (game == "cyno")
    for roll in rolls:
        assert web.post(BUILD, do=roll).status_code == 200
    web.post(BUILD, do="preset", preset=preset)
    assert web.post(BUILD, do="finish").request.path == "/c/main/"
    assert ann.sheet.name == "Mojo"


def test_only_an_avatar_has_a_draft(table):
    for visitor in (Visitor(table), Visitor(table, operator=True)):
        answers = [visitor.get(BUILD), visitor.post(BUILD), visitor.post(f"{BUILD}/preview")]
        assert [each.status_code for each in answers] == [403] * 3


def test_a_preview_stores_nothing_and_rolls_nothing(server, redis_client, monkeypatch):
    _, web = builder(Table(server, "cyno"))
    monkeypatch.setattr(server.dice, "roll", lambda _: pytest.fail("A die was rolled."))
    before = {key: redis_client.dump(key) for key in redis_client.scan_iter()}
    page = web.post(f"{BUILD}/preview", do="roll status", **{"name.name": "<i>Mojo", "race.race": "human"})
    assert "<bdi>&lt;i&gt;Mojo</bdi>" in page.text
    assert {key: redis_client.dump(key) for key in redis_client.scan_iter()} == before


def test_dice_are_rolled_once_and_fix_what_they_were_rolled_on(server):
    ann, web = builder(Table(server, "cyno"))
    assert web.post(BUILD, do="roll status").status_code == 422
    web.post(BUILD, do="roll status", **{"name.name": "Mojo", "race.race": "human"})
    web.post(BUILD, do="roll attributes")
    step = draft_of(ann).steps["attributes"]
    one, other = list(step.rolled)[:2]
    web.post(BUILD, **{f"attributes.{one}": other, f"attributes.{other}": one})
    assert draft_of(ann).steps["attributes"].summary == step.summary
    swap = {"do": "swap attributes", "swap:attributes": one, "with:attributes": other}
    web.post(BUILD, **swap)
    assert draft_of(ann).sheet.stored(one) == step.rolled[other] != step.rolled[one]
    web.post(BUILD, do="roll damage_points")
    assert "is fixed" in web.post(BUILD, **swap).text
    assert web.post(BUILD, **{"race.race": ""}).status_code == 422
    web.post(BUILD, do="discard")
    assert "no dice left" in web.post(BUILD, do="roll attributes").text


def test_an_old_page_does_not_undo_what_was_since_chosen_on_the_hud(table):
    ann, web = builder(table)
    shown = html.unescape(re.search('name="shown" value="(.+?)"', web.get(BUILD).text)[1])
    ann.ok("draft name Mojo")
    web.post(BUILD, shown=shown, **{"name.name": "", "specialisations.hacking": "20"})
    made = draft_of(ann)
    assert (made.sheet.name, made.sheet.stored("hacking")) == ("Mojo", 20)


@pytest.mark.parametrize(
    "fields",
    [
        {"specialisations.hacking": "lots"},
        {"specialisations.hacking": "9" * 30},
        {"race.race": "teapot"},
        {"dossier.dossier": "x" * 5000},
        {"do": "roll nothing"},
        {"do": "swap attributes"},
        {"do": "preset", "preset": "nothing"},
        {"do": "finish"},
    ],
)
def test_a_refusal_loses_none_of_the_sound_answers(table, fields):
    ann, web = builder(table)
    page = web.post(BUILD, **{"name.name": "Mojo"} | fields)
    made = draft_of(ann)
    assert (page.status_code, made.sheet.name, made.problems("illegal")) == (422, "Mojo", [])
    assert 'value="Mojo"' in page.text


def test_a_finish_that_is_sent_twice_begins_no_new_draft(table):
    ann, web = builder(table)
    web.post(BUILD, do="preset", preset="hacker")
    for _ in range(2):
        web.post(BUILD, do="finish", once="0123456789", **{"name.name": "Mojo"})
    assert (ann.sheet.name, table.run(drafts.begun, Actor(ann.key))) == ("Mojo", False)


def test_a_preset_keeps_who_the_character_is_whether_or_not_that_was_saved(table):
    ann, web = builder(table)
    web.post(BUILD, **{"dossier.dossier": "Born in the stacks.", "faction.faction": "agis"})
    typed = {"identity.gender": "female", "identity.birth_year": "2450", "specialisations.pilot": "30"}
    web.post(BUILD, do="preset", preset="hacker", **typed)
    sheet = draft_of(ann).sheet
    wanted = {"dossier": "Born in the stacks.", "faction": "agis", "gender": "Female", "birth_year": "2450"}
    assert wanted.items() <= sheet.character.profile.items()
    assert (sheet.stored("hacking"), sheet.stored("pilot")) == (60, 0)


def test_one_presets_words_give_way_to_the_next_but_the_players_do_not(server):
    ann, web = builder(Table(server, "cyno"))

    def personality(preset, **typed):
        web.post(BUILD, do="preset", preset=preset, **typed)
        return draft_of(ann).steps["personality"].answers["personality"]

    assert personality("fighter") != personality("medic")
    assert personality("fighter", **{"personality.personality": "Shy."}) == "Shy."


def test_a_sheet_that_was_sent_back_is_revised_and_submitted_again(table):
    table.set(approval=True)
    ann, web = builder(table)
    ann.ok("create hacker Mojo")
    ann.ok("character share anyone")
    character = ann.sheet.id
    table.run(lambda game: admission.reject(game, game.sheet(character), "Another name, please"))
    assert Visitor(table).get(f"/c/main/characters/{character}").status_code == 404
    assert "Another name, please" in web.post(f"{BUILD}/revise", character=character).text
    web.post(BUILD, do="finish", **{"name.name": "Jojo"})
    assert (ann.sheet.id, ann.sheet.name, ann.sheet.states()) == (character, "Jojo", ["awaiting approval"])


def test_a_game_without_creation_steps_offers_its_presets(table):
    rules = 'name = "Tiny"\n[groups.stats]\n[values.grit]\ngroup = "stats"\n[presets.tough]\nvalues = { grit = 3 }'
    table.run(lambda game: revisions.apply(game, rules))
    ann, web = builder(table)
    assert 'value="tough"' in web.get(BUILD).text
    web.post(BUILD, do="finish", name="Mojo", preset="tough")
    assert "Grit" in web.get(f"/c/main/characters/{ann.sheet.id}").text
    assert ann.value("grit") == 3
