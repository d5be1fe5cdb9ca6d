"""Cyno's Role-Play: dice that stand, the catalogue, the game clock, and a life saved through the script."""

import pytest

from hudserver.features.careers.rules.powers import Powers
from hudserver.features.careers.rules.professions import Professions
from hudserver.features.creation.rules.mechanic import plan_of
from hudserver.features.notecards import service as imports
from hudserver.rules.loading import build, shipped_data
from hudserver.rules.toml_file import merged
from hudserver.services.documents import REVISION, Revision, RevisionRef
from hudserver.services.sheets import characters
from tests.sim import Sim
from tests.table import Table

RULES = build(shipped_data("cyno"))
ATTRIBUTES = [rule.key for rule in RULES.in_group("attributes")]


@pytest.fixture
def table(server):
    return Table(server, "cyno")


def sixes(face, values):
    return " ".join([f"d6:{face}"] * 3 * values)


def rolled(player):
    return [player.value(key) for key in (*ATTRIBUTES, "education", "wealth", "damage_points_max")]


def test_a_character_is_rolled_up_put_in_a_coma_and_saved_through_the_script(table):
    sim = Sim(table)
    ann, bob, cy = sim.arrive("Ann"), sim.arrive("Bob"), sim.arrive("Cy", role="gm")

    sim.menu(ann, "Create", "Step by step", "Human")
    ann.answer("Ada")
    with sim.dice(f"{sixes(4, 2)} d2:1"):
        ann.pick("Roll")
    ann.pick("20")
    for _ in ("height", "nationality"):
        ann.answer("")
    sim.pick(ann, "150", "Keep")
    with sim.dice(f"{sixes(5, 1)} {sixes(3, 12)}"):
        ann.pick("Roll")
    sim.pick(ann, "Beauty", "Health", "Done", "Done")
    with sim.dice(f"{sixes(3, 1)} d4:2"):
        ann.pick("Roll")
    sim.pick(ann, "Done", "Done", "Fighter", "Yes", "Done", "Hand to Hand", "50", "Done")
    sim.pick(ann, "Light", "40", "Done", "Done")
    ann.answer("Fears nothing, wrongly.")
    ann.pick("Finish")
    assert ann.hud.hover_text == "Ada\nDamage Points 11/11\nPower Points 9/9\nXP 0"
    sheet = sim.sheet(ann)
    assert [sheet.value(key) for key in ("health", "beauty", "money", "skill_points")] == [15, 9, 120, 160]

    sim.menu(bob, "Create", "Medic")
    bob.answer("Doc")
    sim.menu(cy, "GM…", "Hurt", "Ada", "10")
    sim.menu(ann, "Health…", "Take damage", "2")
    sim.menu(cy, "GM…", "Table…", "Pass time", "2 hours", "Yes")
    assert ann.hud.hover_text.endswith("-3/11\nPower Points 9/9\nXP 0\nIn a coma, untreated")
    with sim.dice("d100:7"):
        sim.menu(bob, "Health…", "Treat", "Ada")
    sim.menu(cy, "GM…", "Table…", "Pass time", "1 day", "Yes")
    sim.menu(cy, "GM…", "Heal", "Ada", "5")
    assert "Ada wakes" in bob.heard[-1]
    assert ann.hud.hover_text == "Ada\nDamage Points 2/11\nPower Points 9/9\nXP 0"


@pytest.mark.parametrize("ending", [[], ["character retire Ada"], ["damage 99"]])
def test_a_later_character_has_the_same_dice_until_a_gm_allows_fresh_ones(table, ending):
    ann, gm = table.avatar("Ann"), table.gm()
    ann.ok("create fighter Ada")
    first = rolled(ann)
    for command in [*ending, "draft discard", "draft preset thief"]:
        ann.ok(command, dice="")
    assert "no dice left" in ann.do("draft attributes roll").refused
    ann.ok("create medic Bea", dice="")
    assert rolled(ann) == first
    assert "GM role" in ann.do("reroll Ann").refused
    gm.ok("reroll Ann")
    assert "fresh roll" in ann.sync().told
    assert "already" in gm.do("reroll Bea").refused
    ann.ok("create medic Cat")
    assert rolled(ann) != first


def test_a_gm_cannot_allow_themselves_fresh_dice(table):
    gm = table.gm()
    gm.ok("create fighter Ada")
    assert "another GM" in gm.do("reroll Gail").refused


def test_the_race_is_fixed_once_its_dice_are_rolled(table):
    giant = {"races": {"giant": {"dice": dict.fromkeys(RULES.spec.races["human"].dice, "4d6")}}}

    def add_giants(game):
        game.tx.put(REVISION, "2", Revision(2, None, merged(shipped_data("cyno"), giant)))
        game.community.revision = RevisionRef(2, "cyno", "with giants")

    table.run(add_giants)
    ann = table.avatar("Ann")
    for command in ("draft race human", "draft race giant", "draft name Ada", "draft status roll"):
        ann.ok(command)
    assert "is fixed" in ann.do("draft race human").refused
    ann.ok("draft discard")
    ann.ok("create fighter Ada")
    assert ann.sheet.character.profile["race"] == "giant"


@pytest.mark.parametrize("preset", RULES.spec.presets)
@pytest.mark.parametrize("face", [1, 3, 6])
def test_a_quick_start_is_legal_whatever_the_dice(preset, face):
    class Loaded:
        def roll(self, sides):
            return min(face, sides)

    plan = plan_of(RULES)
    draft = plan.seeded(RULES.spec.presets[preset])
    draft.choices["name"] = {"name": "Ada"}
    for key in (key for key, step in plan.steps.items() if step.rolls):
        draft.rolled[key] = plan.roll(draft, key, Loaded())
    plan.fit(draft)
    made = plan.work_out(draft)
    assert made.problems() == []
    assert made.sheet.value("wisdom") == 3 * face
    assert made.steps["skills"].left < made.steps["skills"].budget


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, {"damage_points": 10, "power_points": 10, "money": 100, "actions": 5}),
        (
            {"wealth": 9, "power": 11, "intelligence": 14},
            {"money": 90, "power_points": 11, "spell_points": 154},
        ),
        ({"damage_points_max": 14, "money": 5}, {"damage_points": 14, "money": 5}),
        ({"damage_points": 14}, {"damage_points_max": 14}),
        ({"damage_points": 3}, {"damage_points": 3, "damage_points_max": 10}),
    ],
)
def test_a_character_made_by_staff_gets_what_was_left_out(table, given, expected):
    sheet = table.run(lambda game: characters.create_by_staff(game, None, "Ada", given))
    assert {key: sheet.value(key) for key in expected} == expected


def test_the_clock_reaches_and_names_those_who_are_away(table):
    ann, bob, gm = table.player("Ann", damage_points=0), table.player("Bob", damage_points=0), table.gm()
    answer = gm.ok("clock advance 2 years", near=bob.key)
    assert "Bob is dead" in answer.told
    assert "Dead for lack of treatment: Ann and Bob" in answer.said
    assert bob.key in answer.last("nudge")[-1]
    assert "untreated for 5 game hours" in ann.sync().told
    assert (ann.sheet.character.status, ann.value("age")) == ("dead", 25)
    assert "only goes forward" in gm.do("clock advance -1").refused
    assert "GM role" in bob.do("clock advance 1").refused


def test_treatment_needs_the_patient_within_reach(table):
    table.player("Ann", damage_points=0)
    doc = table.player("Doc", first_aid=50)
    assert "neither in chat range" in doc.do("treat Ann", dice="", near=None).refused


def test_every_shipped_item_can_be_bought_and_does_what_it_says(table):
    ann = table.player("Ann", strength=18, money=5000)
    for kind, item in RULES.spec.items.items():
        before = ann.sheet.values()
        ann.ok(f"buy {kind}")
        ann.ok(f"{'use' if item.usable else 'equip'} {kind}")
        effects = item.boost.modifiers if item.usable else item.modifiers
        changes = effects | {"money": -item.price["money"]}
        assert {key: ann.value(key) - before[key] for key in changes} == changes
        if not item.usable:
            ann.ok(f"unequip {kind}")


def test_every_shipped_profession_and_power_can_be_taken_and_used(table):
    skills = {rule.key: 25 for rule in RULES.in_group("skills")}
    ann = table.player("Ann", race="human", **dict.fromkeys(ATTRIBUTES, 40), **skills)
    for profession in RULES.need(Professions).list:
        ann.ok(f"profession {profession}")
    for key, power in RULES.need(Powers).list.items():
        before = ann.value("power_points")
        ann.ok(f"train {key} 30")
        assert "29 against 30, success" in ann.ok(f"cast {key}", dice="d100:29").said
        assert ann.value("power_points") == before - power.cost


def test_an_imported_character_is_no_way_to_fresh_dice(server):
    table = Table(server, "cyno")
    ann, gm = table.avatar("Ann"), table.gm()
    table.run(lambda game: imports.submit_for(game, ann.key, "Name: Ada\nRace: Human\nStrength: 18"))
    gm.ok("character reject Ada too strong")
    assert "came from a notecard" in ann.do("draft revise").refused


def test_an_adjustment_and_its_undo_give_and_take_no_unspent_points(server):
    table = Table(server, "cyno")
    ann, gm = table.player("Ann", intelligence=10, power=10), table.gm()
    unspent = [ann.value("skill_points"), ann.value("spell_points")]
    changes = ("intelligence -5", "age +30", "power +3", "intelligence +2")
    receipts = [gm.ok(f"adjust ann {each} fate").receipt for each in changes]
    assert [ann.value("skill_points"), ann.value("spell_points")] == unspent
    for receipt in receipts:
        gm.ok(f"undo {receipt}")
        assert [ann.value("skill_points"), ann.value("spell_points")] == unspent
    receipt = gm.ok("adjust ann skill_points +4 schooling").receipt
    assert ann.value("skill_points") == unspent[0] + 4
    gm.ok(f"undo {receipt}")
    assert ann.value("skill_points") == unspent[0]


def test_damage_that_kills_takes_a_click_where_a_link_could_have_typed_it(server):
    ann = Table(server, "cyno").player("Ann")
    assert ann.ok("damage 1", via="chat").said
    assert "and die?" in ann.do("damage 500", via="chat").prompt
    assert ann.sheet.character.status == "active"
    assert "Ann is dead" in ann.pick("Yes").said


def test_the_turn_prompt_offers_no_attack_in_a_game_without_one(server):
    table = Table(server, "cyno")
    ann, bo = table.player("Ann", reflex=5), table.player("Bo", reflex=1)
    ann.ok("scene start Gate")
    ann.ok("scene invite bo")
    bo.ok("accept")
    for player, command in ((ann, "fight join"), (bo, "fight join"), (ann, "fight start")):
        player.ok(command)
    offered = {label for each in (ann, bo) for label in each.do("turn").labels}
    assert "Roll" in offered
    assert "Attack" not in offered
