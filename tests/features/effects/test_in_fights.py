"""Effects in a fight's turns, in attacks, and when a fight or a scene ends."""

import pytest

from tests.shared import duels, effects
from tests.shared.duels import ANN_FIRST, HIT, fighting, scene
from tests.shared.effects import give_from, has
from tests.table import Table

gm = effects.gm
MISS = "d100:90 d100:30"


@pytest.fixture
def pair(table, gm):
    return table.player("Ann", items=["pistol", "dart_gun"]), table.player("Bo")


duel = duels.duel


def test_a_weapon_poisons_on_a_hit_for_its_rounds_however_slow_the_turns(table, duel):
    ann, bo = duel
    said = ann.ok("attack Bo dart gun", f"{HIT} d4:3").said
    assert "Bo gets Poisoned (loses 1d4 Health each turn) for 2 rounds" in said
    assert "Poisoned: Bo takes 3. Health 36/40" in said
    table.wait(3000)
    assert bo.sync().status[-1] == "Poisoned (1 round)"
    bo.ok("pass", ANN_FIRST)
    ann.ok("pass", "d4:1")
    assert "Poisoned ends for Bo" in bo.ok("pass", ANN_FIRST).said
    ann.ok("attack Bo dart gun", MISS)
    assert (has(bo, "poisoned"), bo.value("health")) == (False, 35)


def test_undoing_the_attack_takes_back_an_effect_that_has_begun_to_count(gm, duel):
    ann, bo = duel
    assert "without Poisoned" in gm.ok(f"undo {ann.ok('attack Bo dart gun').receipt}").said
    assert not has(bo, "poisoned")


def test_poison_can_end_a_fight(gm, duel):
    ann, _ = duel
    gm.ok("hurt Bo 39")
    gm.ok("effect Bo poisoned")
    assert "Ann won" in ann.ok("pass", "d4:2").said


def test_healing_each_turn_lasts_for_the_fight(gm, duel):
    ann, bo = duel
    gm.ok("hurt Bo 2")
    gm.ok("effect Bo mending")
    assert "Mending: Bo regains 2. Health 40/40" in ann.ok("pass").said
    assert "Mending ends for Bo" in bo.ok("yield").said


def test_a_stunned_fighter_loses_one_turn_without_a_prompt(gm, duel):
    ann, bo = duel
    gm.ok("effect Bo stunned")
    assert "Bo is Stunned and cannot act" in bo.do("roll hacking").refused
    assert "Bo is Stunned and loses the turn. Stunned ends for Bo" in ann.ok("pass", ANN_FIRST).said
    assert not bo.sync().prompt
    assert fighting(bo)
    ann.ok("pass")
    assert "Bo is up" in bo.sync().prompt


def test_one_who_is_stunned_while_up_loses_that_turn_and_no_other(gm, duel):
    ann, bo = duel
    assert "Ann is Stunned and loses the turn" in gm.ok("effect Ann stunned").said
    assert not has(ann, "stunned")
    assert list(scene(bo).fight.up) == [bo.sheet.id]


def test_turns_do_not_go_round_for_ever_when_nobody_can_act(gm, duel):
    _, bo = duel
    gm.ok("effect Ann stunned for 1h")
    gm.ok("effect Bo stunned for 1h", "")
    assert "cannot act" in bo.do("attack").refused
    assert bo.ok("pass", ANN_FIRST).said.count("Round") == 1


def test_attacking_fleeing_and_fighting_can_be_barred(gm, duel):
    ann, _ = duel
    gm.ok("effect Ann pinned")
    assert "cannot attack" in ann.do("attack Bo pistol").refused
    assert "cannot flee" in ann.do("escape").refused
    assert "Bo won" in gm.ok("effect Ann asleep").said


def test_rounds_end_with_the_fight_and_the_scene_with_the_scene(gm, duel):
    ann, bo = duel
    for name in ("Ann", "Bo"):
        gm.ok(f"effect {name} dizzy for 9 rounds")
        gm.ok(f"effect {name} proud for the scene")
        gm.ok(f"effect {name} pinned")
    bo.ok("yield")
    assert ann.sheet.states() == bo.sheet.states() == ["proud", "pinned"]
    assert "proud ends for Bo" in bo.ok("scene leave").said
    assert has(ann, "proud")
    ann.ok("scene end")
    assert ann.sheet.states() == bo.sheet.states() == ["pinned"]


def test_outside_a_fight_rounds_and_the_scene_run_out_by_the_clock(table, gm, pair):
    ann, _ = pair
    assert "for 2 rounds (10 minutes outside a fight)" in gm.ok("effect Ann poisoned").said
    gm.ok("effect Ann proud for the scene")
    table.wait(600)
    assert (ann.sheet.states(), ann.value("health")) == (["proud"], 40)
    table.wait(12 * 3600)
    assert ann.sheet.states() == []


def test_protection_takes_from_one_hit_and_a_miss_also_ends_it(gm, duel):
    ann, bo = duel
    gm.ok("effect Bo braced")
    assert "Braced stops 5. Health 33/40. Braced ends for Bo" in ann.ok("attack Bo pistol", HIT).said
    gm.ok("effect Ann braced")
    bo.ok("attack", f"{MISS} {ANN_FIRST}")
    assert not has(ann, "braced")


@pytest.mark.parametrize(
    ("guard", "healths"), [("able", (40, 28)), ("stunned", (28, 40)), ("away", (28, 40))]
)
def test_a_guard_takes_the_attack_if_able_and_in_the_fight(table, gm, duel, guard, healths):
    ann, bo = duel
    cy = table.player("Cy")
    if guard != "away":
        ann.ok("scene invite Cy")
        cy.ok("accept")
        cy.ok("fight join Bo")
    if guard == "stunned":
        gm.ok("effect Cy stunned")
    give_from(cy, bo, "covered")
    assert ("Cy steps in front of Bo" in ann.ok("attack Bo pistol", HIT).said) == (guard == "able")
    assert (bo.value("health"), cy.value("health")) == healths
    assert not has(bo, "covered")


def test_in_battles_weapons_and_abilities_give_effects(server):
    table = Table(server, "fsrpg")
    abilities = "[mechanics.abilities.catalogue]\npunch.effect = 'braced'"
    club = "[items.cosh]\nweapon = { damage = 1, effect = 'stunned' }"
    effects.apply(table, f"extends = 'fsrpg'\n{effects.EFFECTS}\n{club}\n{abilities}")
    ann = table.player("Ann", items=["cosh"], agl=4, str=7, con=7, wil=7)
    bo = table.player("Bo", agl=3, con=7, wil=7)
    ann.ok("battle Bo revenge")
    bo.ok("accept")
    assert "Bo is Stunned and loses the turn" in ann.ok("attack Bo cosh", "d20:15 d20:2").said
    health = bo.value("hp")
    effects.give_from(bo, bo, "braced")
    assert "Braced stops 5" in ann.ok("attack Bo cosh", "d20:15 d20:2").said
    assert (bo.value("hp"), has(bo, "braced")) == (health - 3, False)
    assert "Bo gets Braced" in ann.ok("attack Bo punch", "d20:15 d20:2 d3:1").said


def test_turns_of_several_actions_are_lost_whole(server):
    table = Table(server, "cyno")
    effects.apply(table, f"extends = 'cyno'\n{effects.EFFECTS}")
    ann, gm = table.player("Ann"), table.gm()
    ann.ok("scene start Inn")
    gm.ok("effect Ann stunned for 2 rounds")
    ann.ok("fight join")
    assert ann.ok("fight start").said.count("loses the turn") == 2
    assert scene(ann).fight.round == 3


@pytest.mark.parametrize(
    ("effect", "left"),
    [
        ("pinned", {"Use item"}),
        ("stunned for 1h", set()),
        ("fumbling", {"Again", "Attack", "Attack ±", "Escape"}),
    ],
)
def test_the_turn_prompt_leaves_out_what_is_barred(table, gm, effect, left):
    effects.apply(table, f"{effects.INSILICO}[effects.fumbling]\nbars = ['use']")
    ann, bo = table.player("Ann", items=["pistol", "potion"]), table.player("Bo")
    ann.ok("fight Bo")
    bo.ok("accept", ANN_FIRST)
    ann.ok("attack Bo pistol", MISS)
    bo.ok("pass", ANN_FIRST)
    moves = {"Again", "Attack", "Attack ±", "Escape", "Use item"}
    assert moves <= set(ann.ok("turn").labels)
    gm.ok(f"effect Bo {effect}")
    gm.ok(f"effect Ann {effect}")
    labels = set(ann.ok("turn").labels)
    assert (labels & moves, "Pass" in labels) == (left, True)
