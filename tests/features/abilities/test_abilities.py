"""Having, designing, learning and using abilities."""

import re

from hudserver.rules.character import Condition
from tests.shared import fsrpg
from tests.shared.fsrpg import ABILITIES, STRONG, change, highest, moves

table = fsrpg.table


def test_every_shipped_ability_can_be_had_and_used_at_its_cost(table):
    gm = table.gm()
    for number, (key, ability) in enumerate(ABILITIES.catalogue.items()):
        ann = table.player(f"Ann{number}", race=(ability.races or [None])[0], **STRONG, hp=1, cp=100)
        for each in [*ability.after, key]:
            if each not in ABILITIES.innate:
                ann.ok(f"learn {each}") if ability.learnable else gm.ok(f"ability grant {ann.key} {each}")
        change(ann, lambda conditions: conditions.update(form=Condition(until=2**40)))
        before, move = ann.sheet.values(), moves(ann)[key]
        said = ann.ok(
            f"ability use {key}", highest(*filter(None, [move.damage]), *move.restores.values())
        ).said
        gains = {pool: -cost for pool, cost in move.cost.items()} | (
            move.boost.modifiers if move.boost else {}
        )
        gains |= {pool: dice.maximum for pool, dice in move.restores.items()}
        assert {k: n - before[k] for k, n in ann.sheet.values().items() if n != before[k]} == gains, key
        forces = [str(move.damage.maximum + 7)] if move.damage else []
        assert re.findall(r"= (\d+) in force", said) == forces, key


def test_an_ability_designed_at_creation_is_reviewed_by_menus(table):
    ann, gm = table.avatar("Ann"), table.gm()
    for line in ("preset adept", "name Cloud", "ability ability Sun Lance", "ability type energy"):
        ann.ok(f"draft {line}")
    ann.ok("draft ability damage 2d4")
    ann.ok("draft finish")
    assert list(moves(ann)) == ["punch", "kick", "knife"]
    gm.do("ability review")
    assert "2d4 + INT, costs 1 EP" in gm.pick("Cloud").prompt
    gm.pick("Amend…")
    gm.answer("cost 3 tag Chaos")
    assert (moves(ann)["custom"].cost, moves(ann)["custom"].tags) == ({"ep": 3}, ("chaos",))
    gm.ok("ability reject Cloud too strong")
    assert "custom" not in moves(ann)


def test_a_gm_cannot_approve_a_design_that_changed_under_the_menu(table):
    ann, gm = table.player("Ann"), table.gm()
    ann.ok("ability design Poke physical d4 str a poke")
    gm.do("ability review Ann")
    ann.ok("ability design Poke physical 2d6 str a poke")
    assert "changed since" in gm.pick("Approve").refused


def test_a_learner_is_asked_first_and_may_then_fight_but_start_no_battle(table):
    ann = table.player("Ann")
    ann.do("learn")
    assert "6 days" in ann.pick("Mend").prompt
    assert ann.sheet.barred("start_battle") is None
    ann.pick("Yes")
    assert ann.sheet.barred("fight") is None
    assert "learning Mend" in ann.sheet.barred("start_battle")
    assert "learning Mend" in ann.do("transform").refused
    bob = table.player("Bob", agl=2)
    ann.ok("spar Bob")
    bob.ok("accept")
    assert "fighting" in ann.sheet.character.conditions
    assert ann.sheet.barred("transform") is None


def test_a_boost_does_not_stack_and_wears_off(table):
    ann = table.player("Ann", **STRONG)
    for line in ("learn footwork", "ability use footwork", "ability use footwork"):
        ann.ok(line)
    assert ann.value("agl") == 8
    table.wait(600)
    assert ann.value("agl") == 7
