"""Turns under a mechanic that is unlike Insilico's."""

from hudserver.dice.source import ScriptedDice
from hudserver.features.scenes.rules.fights import Arena, Fight, Fighter, FightRules
from hudserver.features.scenes.rules.turns import MOST_TURNS_AT_ONCE, is_unsettled, move_on
from hudserver.rules.character import Character
from hudserver.rules.mechanic import Moment
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import RulesetSpec


class Frenzy(FightRules):
    """No sides, three actions each, and those listed in the state act by themselves."""

    has_sides = False

    def actions(self, arena, sheet):
        return 3

    def start_turn(self, arena, sheet):
        if sheet.id in arena.fight.state["frenzied"]:
            arena.fight.up[sheet.id] = 0
            yield f"{sheet.name} lashes out"

    def end_turn(self, arena, sheet):
        yield f"{sheet.name} tires"


def arena_with(*frenzied):
    rules = Ruleset(RulesetSpec(name="Test"), [Frenzy()], {})
    fight = Fight("id", "fight", {each: Fighter("") for each in "ab"}, {"frenzied": frenzied})
    sheets = {each: Sheet(Character(each, each.upper()), rules) for each in "ab"}
    return Arena(fight, rules, sheets, Moment(0, ScriptedDice(), calendar=None))


def test_a_turn_lasts_until_its_actions_are_spent():
    arena = arena_with()
    assert list(move_on(arena)) == []
    arena.fight.up["a"] -= 2
    assert (list(move_on(arena)), arena.fight.up) == ([], {"a": 1})
    arena.fight.up["a"] -= 1
    assert (list(move_on(arena)), arena.fight.up) == (["A tires"], {"b": 3})


def test_a_mechanic_can_take_a_fighters_turn():
    arena = arena_with("a")
    assert (list(move_on(arena)), arena.fight.up) == (["A lashes out", "A tires"], {"b": 3})


def test_a_fight_in_which_nobody_chooses_pauses_and_can_go_on():
    arena = arena_with("a", "b")
    list(move_on(arena))
    assert arena.fight.turn == MOST_TURNS_AT_ONCE
    assert is_unsettled(arena)


def test_a_dead_fighter_loses_the_turn():
    arena = arena_with()
    list(move_on(arena))
    arena.sheets["a"].character.status = "dead"
    assert is_unsettled(arena)
    assert (list(move_on(arena)), arena.fight.up) == (["A is out of the fight"], {"b": 3})
