"""A GM gives and ends effects, and everyone can see them."""

import pytest

from hudserver.services.sheets import roster
from tests.shared import effects
from tests.shared.effects import has
from tests.table import Table
from tests.visitor import Visitor

gm = effects.gm


@pytest.fixture
def ann(table):
    return table.player("Ann", agility=20, strength=20)


@pytest.mark.parametrize(
    ("game", "value"), [("insilico", "agility"), ("fsrpg", "agl"), ("cyno", "beauty")], ids=str
)
def test_an_effect_can_be_made_up_in_every_game_and_ends_on_time(server, game, value):
    table = Table(server, game)
    ann, gm = table.player("Ann", **{value: 7}), table.gm()
    assert gm.ok(f"effect Ann poisoned {value} -5 for 1h").receipt
    table.wait(3599)
    assert ann.value(value) == 2
    table.wait(1)
    assert "poisoned ends for Ann" in ann.sync().told
    assert ann.value(value) == 7


@pytest.mark.parametrize(
    "typed",
    [
        "EFFECT  ann Well Fed  AGILITY -5 Ranged Weapons +2 FOR 1H 30M",
        'effect Ann "Well Fed" agility-5, ranged_weapons + 2 for 90 minutes',
        "effect Ann Well Fed −5 agility and +2 ranged weapons for 1 hour and 30 min",
        "effect Ann Well Fed for 5400s agility -5 ranged weapons +2",
    ],
)
def test_an_effect_is_taken_as_people_type_it(table, ann, typed):
    assert "Well Fed (Agility -5, Ranged Weapons +2) for 1 hour 30 minutes #" in table.gm().ok(typed).said


@pytest.mark.parametrize(
    ("rest", "refusal"),
    [
        ("dizzy agilty -5", "Did you mean Agility"),
        ("dizzy agility 5", "its sign"),
        ("dizzy agility -5 strength 5", "with its sign"),
        ("dizzy 1h", "put “for” before"),
        ("dizzy -5", "Say what"),
        ("dizzy agility -1d4", "whole number"),
        ("for 1h", "a name first"),
        ("dizzy health -5", "health_max"),
        ("dizzy agility -5 agility +1", "named twice"),
        ("dizzy agility +9999999", "at most 1,000,000"),
        ("dizzy for 0s", "from 1 second"),
        ("dizzy for 31d", "30 days"),
        ("dizzy for 101 rounds", "1 to 100"),
        ("dizzy for 5", "not a length"),
        ("dizzy for 1.5h", "not a length"),
        ("dizzy for 1h please", "please"),
        ("x" * 41, "at most 40"),
        ("poisned", "Did you mean Poisoned"),
    ],
)
def test_a_misread_effect_is_refused_with_the_cause(gm, ann, rest, refusal):
    assert refusal in gm.do(f"effect Ann {rest}").refused
    assert not ann.sheet.character.conditions


def test_a_gm_gives_and_ends_one_by_menus_alone(gm, ann):
    for last in (["Give", "Ann", "Pinned", "Add modifier", "Agility", "-5", "Give for…", "8 hours"], []):
        gm.do("menu")
        for label in ["GM…", "Table…", "Effects", *(last or ["End", "Ann", "Pinned"])]:
            answer = gm.pick(label)
        assert ("for 8 hours" if last else "ends Pinned for Ann") in answer.said
        assert ann.value("agility") == (15 if last else 20)


def test_a_made_up_one_can_be_named_in_a_text_box(table, ann):
    gm = table.gm()
    gm.do("effect")
    gm.pick("Ann")
    gm.answer("Out for blood -5")
    assert "“Out for blood -5” until it is ended" in gm.pick("Give").said


def test_a_gm_cannot_change_their_own_character(table):
    assert "your own character" in table.gm("Gail", "Gale").do("effect Gale mighty strength +9").refused


def test_a_character_bears_at_most_twenty_from_gms(gm, ann):
    for number in range(20):
        gm.ok(f'effect Ann "curse {number}"')
    assert "20 effects already" in gm.do("effect Ann another").refused
    assert "Curse 0" in gm.ok('effect Ann "Curse 0" for 1h').said
    assert ann.sync().status


def test_it_shows_everywhere_with_the_time_left(table, gm, ann):
    ann.ok("titler on")
    gm.ok("effect Ann fit for 2 kings")
    table.wait(1200)
    shown = ann.sync()
    assert shown.status[-1] == "Fit for 2 kings (40m)"
    assert shown.last("titler")[-1].endswith("Fit for 2 kings (40m)")
    assert "In effect: Fit for 2 Kings (Agility +5) for 40 minutes" in ann.ok("sheet").told
    path = f"/api/v1/communities/main/characters/{ann.sheet.id}"
    sheet = table.client.get(path, headers={"Authorization": f"Bearer {table.server.admin_token}"}).json
    assert [(each["label"], each["seconds_left"]) for each in sheet["effects"]] == [("Fit for 2 Kings", 2400)]


def test_a_list_shows_it_as_over_before_its_bearer_is_back(table, gm, ann):
    ann_id = ann.sheet.id
    gm.ok("effect Ann fever agility -5")
    table.wait(9 * 3600)
    [listed] = table.run(lambda game: roster.browse(game, [ann_id]))
    assert (listed.states(), listed.value("agility"), listed.value("health")) == ([], 20, 30)
    assert not table.events(kind="time")


def test_giving_and_ending_can_be_undone(table, gm, ann):
    first = gm.ok("effect Ann frail health_max -30 for 1h").receipt
    assert ann.value("health") == 10
    assert "with frail again" in gm.ok(f"undo {gm.ok('effect end Ann').receipt}").said
    assert "without frail" in gm.ok(f"undo {first}").said
    assert ann.value("health") == 40
    second = gm.ok("effect Ann dizzy for 1m").receipt
    table.wait(60)
    assert "nothing to undo" in gm.do(f"undo {second}").refused


def test_undoing_a_second_dose_counts_no_hour_twice(table, gm, ann):
    gm.ok("effect Ann fever")
    again = gm.ok("effect Ann fever").receipt
    table.wait(7200)
    gm.ok(f"undo {again}")
    assert (has(ann, "fever"), ann.value("health")) == (True, 36)


def test_a_second_one_replaces_extends_or_adds(table, gm, ann):
    for name in ("pinned", "burning", "vigour", "shaken"):
        gm.ok(f"effect Ann {name}")
    assert "for 4 rounds" in gm.ok("effect Ann shaken").said
    table.wait(600)
    assert "for 1 hour #" in gm.ok("effect Ann pinned").said
    assert "for 1 hour 50 minutes" in gm.ok("effect Ann burning").said
    for _ in range(2):
        assert "Vigour ×2 (Strength +2) for 8 hours" in gm.ok("effect Ann vigour").said
    assert ann.value("strength") == 22


def test_hourly_damage_stops_with_the_effect_and_at_zero(table, gm, ann):
    gm.ok("effect Ann fever")
    table.wait(5400)
    assert "Fever: Ann takes 2. Health 38/40" in ann.sync().told
    table.wait(10**6)
    assert ann.value("health") == 30
    gm.ok("effect Ann plague")
    table.wait(10**9)
    assert (ann.value("health"), ann.value("wounds")) == (0, 0)


@pytest.mark.parametrize("step", [1800, 3600, 6 * 3600])
def test_hours_come_out_the_same_however_often_the_player_looks(table, gm, step):
    bo = table.player("Bo", health=3)
    gm.ok("effect Bo fever")
    gm.ok("effect Bo salve")
    for _ in range(12 * 3600 // step):
        table.wait(step)
        bo.sync()
    assert bo.value("health") == 4


def test_hours_that_change_nothing_make_no_event_and_are_not_saved_up(table, gm, ann):
    gm.ok("effect Ann salve")
    table.wait(3 * 3600)
    ann.ok("damage 10")
    assert (ann.value("health"), table.events(kind="time")) == (30, [])
    table.wait(3600)
    assert ann.value("health") == 31


def test_one_that_the_rules_have_dropped_keeps_its_modifiers_and_still_ends(table, gm, ann):
    gm.ok("effect Ann fever agility -5")
    effects.apply(table, "extends = 'insilico'")
    table.wait(3600)
    assert (ann.value("agility"), ann.value("health")) == (15, 40)
    table.wait(4 * 3600)
    assert not has(ann, "fever")


def test_players_can_read_the_games_effects_where_it_has_any(table, ann):
    assert "no “effects” command" in ann.do("effects").refused
    effects.apply(table, effects.INSILICO)
    assert "Poisoned (loses 1d4 Health each turn) for 2 rounds. It burns." in ann.ok("effects").told


def test_the_sheet_page_shows_a_made_up_name_as_text(table, gm, ann):
    gm.ok('effect Ann "<b>hexed" for 2h')
    page = Visitor(table, ann).get(f"/c/main/characters/{ann.sheet.id}").text
    assert "&lt;b&gt;hexed for 2 hours" in page
    assert "<b>hexed" not in page


def test_an_effect_cannot_take_a_pools_maximum_below_its_minimum(server):
    table = Table(server, "duel")
    ann, gm = table.player("Ann"), table.gm()
    gm.ok("effect Ann withered health_max -5 for 1h")
    assert ann.sheet.reading("health") == "Health 0/0"
