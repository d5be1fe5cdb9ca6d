"""Mistakes in a ruleset's actions, and fights that could not be played to an end."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from hudserver.dice.notation import Notation
from hudserver.features.actions.rules.resolving import ActionUnderWay, Deed, test_of, usual_pool
from hudserver.features.actions.rules.scope import TARGET, known_names
from hudserver.features.actions.rules.spec import OUTCOMES, ActionSpec, each_of
from hudserver.features.effects.rules.effect import effects_in
from hudserver.features.gear.rules.mechanic import Gear
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Mistake
from hudserver.rules.sheet import default_sheet

if TYPE_CHECKING:
    from hudserver.features.actions.rules.mechanic import Fights

_BEFORE_THE_ROLL = ("roll", "score", "against", "defence", "advantage")
_WITHOUT_DICE = ("score", "defence", "advantage")
_ONLY_WITH_A_TEST = ("score", "against", "defence", "defence_test", "ties", "critical", "fumble", "advantage")
_MOST_HINTS = 5


def mistakes(fights: Fights, rules: Ruleset) -> Iterator[Mistake]:
    owners: dict[str, str] = {}
    for key, action in fights.catalogue.items():
        found = [*_formulas(action, rules), *_test(action, rules), *_results(action, rules)]
        for name in dict.fromkeys(map(fold, (key, action.named(key), *action.aliases))):
            if (owner := owners.setdefault(name, key)) != key:
                found.append(Mistake("label", f"“{name}” already means {owner}. Give one another name."))
        yield from (Mistake(f"actions.{key}.{each.key}", each.problem) for each in found)
    if fights.main_attack and fights.catalogue[fights.main_attack].aim(rules) != "enemy":
        yield Mistake("main_attack", "This must be an action whose target is an enemy.")
    if "attack" in fights.catalogue and fights.attack_key(rules) != "attack":
        yield Mistake("actions.attack", "“attack” always runs the main attack. Give this one another name.")
    if fights.together and fights.initiative:
        yield Mistake("together", "Fighters who act together have no initiative. Keep only one of the two.")


def _formulas(action: ActionSpec, rules: Ruleset) -> Iterator[Mistake]:
    hints = _MOST_HINTS
    known = {rolled: set(known_names(rules, rolled=rolled)) for rolled in (False, True)}
    for place, formula in action.formulas():
        names = known[place not in _BEFORE_THE_ROLL]
        for name in sorted(formula.names - names):
            hints -= 1
            hint = did_you_mean(name, sorted(names)) if hints > 0 else ""
            hint = " It is known only after the roll." if name in known[True] else hint
            yield Mistake(place, f"“{name}” is not known here.{hint}")
        weapon = {"weapon", "weapon.damage"} & formula.names - rules.values.keys()
        if place in _WITHOUT_DICE and (formula.has_dice or weapon):
            yield Mistake(place, "This cannot have dice in it. Dice go in “roll” and “against”.")
        if divisor := formula.unsafe_divisor():
            yield Mistake(place, f"This divides by {divisor}, which could be 0. Write max(1, {divisor}).")
        if formula.repeats > 1 or formula.goal:
            yield Mistake(place, "This must come to one number, so it cannot repeat or compare its total.")


def _test(action: ActionSpec, rules: Ruleset) -> Iterator[Mistake]:
    test = test_of(rules, action)
    if test is None:
        for name in _ONLY_WITH_A_TEST:
            if getattr(action, name) is not None:
                yield Mistake(name, 'This needs something to roll, such as roll = "1d20".')
        return
    if action.roll and action.test:
        yield Mistake("roll", "Give either a roll or a test, not both.")
    elif action.against and action.is_opposed(rules):
        yield Mistake("against", "Give either this or a defence, not both.")
    elif action.against and test.rolls_under:
        yield Mistake("against", "This test is rolled under the score. Use “defence”, or lower the score.")
    elif action.defence_test and not test.can_meet(rules.spec.tests[action.defence_test]):
        yield Mistake("defence_test", "This is rolled so differently that the two cannot be compared.")
    if action.critical is not None or action.fumble is not None:
        yield from (each for each in test.mistakes() if each.key == "fumble")


def _results(action: ActionSpec, rules: Ruleset) -> Iterator[Mistake]:
    test = test_of(rules, action)
    outcomes = [*OUTCOMES, *(name for name, _ in test.named_bands())] if test else OUTCOMES[:1]
    for name in action.on.keys() - set(outcomes):
        yield Mistake(f"on.{name}", f"This action has no such outcome. It has {listed(outcomes)}.")
    for place, result in {"": action, **{f"on.{name}.": each for name, each in action.on.items()}}.items():
        for name, _ in result.sums():
            if not (result.pool or action.pool or usual_pool(rules)):
                yield Mistake(place + name, "There is no pool for this. Add one, such as [pools.health].")
    if action.targets > 1 and action.aim(rules) == "self":
        yield Mistake("targets", 'This action has no target. Add target = "enemy" or "ally".')
    if action.escape and action.when == "outside_fights":
        yield Mistake("escape", "There is nothing to escape from outside a fight.")
    for key in action.cost:
        if rules.values[key].formula:
            yield Mistake(f"cost.{key}", "This is worked out from other values, so it cannot be spent.")


def unplayable(fights: Fights, rules: Ruleset) -> Iterator[Mistake]:
    for key, action in fights.catalogue.items():
        if problem := _aimless(action, rules):
            yield Mistake(f"actions.{key}", problem)
    hostile = {key: action for key, action in fights.catalogue.items() if action.aim(rules) == "enemy"}
    reasons = {key: _harmless(fights, key, action, rules) for key, action in hostile.items()}
    if reasons and all(reasons.values()):
        main = fights.attack_key(rules) or ""
        yield Mistake(f"actions.{main}", f"A fight could never end: {reasons[main]}")
    elif hostile and not any(action.opens_fight for action in hostile.values()):
        yield Mistake("actions", "A fight could never begin: every attack has opens_fight = false.")


def _aimless(action: ActionSpec, rules: Ruleset) -> str | None:
    test = test_of(rules, action)
    if test is None or action.is_opposed(rules):
        return None
    advice = 'Give a number or dice to beat, such as against = 12 or against = "1d20".'
    if action.against is None:
        aimless = test.pointless() or test.throw(1, None, lambda _: 1).target is None
        return f"This always rolls against 0. {advice}" if aimless else None
    against = action.against
    never_below = not test.dice.names and test.dice.minimum > 0 and action.score is None
    if never_below and not against.names and against.maximum <= 0:
        return f"This always rolls against 0. {advice}"
    return None


def _harmless(fights: Fights, key: str, action: ActionSpec, rules: Ruleset) -> str | None:
    """Why an attack can never put anyone out, where that holds for every character."""
    vital, usual = set(fights.vital_pools(rules)), usual_pool(rules)
    hurting = [each for each in action.results() if each.damage is not None]
    if any(each.effect for each in action.results()) and not hurting:
        return None if _effects_hurt(rules) else "this does no damage. Add some, such as damage = 1."
    if not any(each.least_damage or action.least_damage or _can_be_positive(each.damage) for each in hurting):
        return "this does no damage. Add some, such as damage = 1."
    pools = {each.pool or action.pool or usual for each in hurting}
    if vital.isdisjoint(pools | set(rules.spec.damage_types.values())):
        return "this damages no pool that puts a fighter out. See out_at_minimum and takes_damage."
    if all(_is_always_empty(rules, pool) for pool in vital):
        return f"{listed(map(rules.label, sorted(vital)))} has a maximum of 0, so nobody can lose any."
    if action.when == "outside_fights" and not fights.consent_seconds:
        return "this can be used neither in a fight nor outside one."
    only_on_success = not {"failure", "tie", "fumble"} & action.on.keys()
    return "this can never hit." if only_on_success and _never_hits(fights, key, action, rules) else None


def _effects_hurt(rules: Ruleset) -> bool:
    return any(each.damage for each in effects_in(rules).values())


def _can_be_positive(damage: Notation | None) -> bool:
    return damage is not None and (bool(damage.names) or damage.maximum > 0)


def _is_always_empty(rules: Ruleset, pool: str) -> bool:
    spec = rules.spec.pools[pool]
    return not spec.max.names and spec.max.evaluate(len) <= spec.min


def _never_hits(fights: Fights, key: str, action: ActionSpec, rules: Ruleset) -> bool:
    """Only where nothing on a sheet has a say."""
    test = test_of(rules, action)
    given = [each for each in (action.score, action.against, action.defence) if each]
    if test is None or action.test or test.critical or any(each.names for each in (test.dice, *given)):
        return False
    sheet = default_sheet(rules)
    made = ActionUnderWay(Deed(sheet, key, action, fights.bare_hands(), None), sheet)
    if made.attempt is None:
        return False
    best, parry = test.dice.maximum + (made.attempt.bonus or 0), made.parry
    least = parry.dice.minimum + (parry.bonus or 0) if parry else made.attempt.target
    return best < least or (best == least and (test.ties if parry else made.attempt.ties) != "attacker")


def cautions(fights: Fights, rules: Ruleset) -> Iterator[Mistake]:
    for key, action in fights.catalogue.items():
        for place in ("against", "defence") if action.aim(rules) == "enemy" else ():
            names = sorted(getattr(action, place).names) if getattr(action, place) else []
            if names and names[0] in rules.values and not any(name.startswith(TARGET) for name in names):
                problem = f"“{names[0]}” is the attacker's own. For the defender's, write {TARGET}{names[0]}."
                yield Mistake(f"actions.{key}.{place}", problem)
        if action.target is None and action.aim(rules) == "self" and _only_afflicts(action, rules):
            problem = 'This falls on whoever acts. Add target = "enemy", or target = "self" if you mean that.'
            yield Mistake(f"actions.{key}.effect", problem)
        if action.needs_item and action.needs_item not in rules.spec.items:
            hint = did_you_mean(action.needs_item, rules.spec.items)
            yield Mistake(f"actions.{key}.needs_item", f"The catalogue has no such item.{hint}")
    for key, preset in rules.spec.presets.items() if not rules.find(Gear) else ():
        if preset.items and any(each.reads_presets for each in rules.mechanics):
            yield Mistake(f"presets.{key}.items", "With creation steps, these need [mechanics.gear].")
        for kind in (kind for kind in preset.items if kind not in rules.spec.items):
            hint = did_you_mean(kind, rules.spec.items)
            yield Mistake(f"presets.{key}.items", f"The catalogue has no item “{kind}”.{hint}")
    attacks = [each for each in fights.catalogue.values() if each.hurts and each.aim(rules) == "enemy"]
    if attacks and all(each.uses or each.cost for each in attacks):
        yield Mistake(
            "actions", "Every attack has a cost or limited uses, so a fight can run out of attacks."
        )
    elif attacks and all(each.when == "outside_fights" for each in attacks):
        yield Mistake("actions", "No attack can be used in a fight with turns.")


def _only_afflicts(action: ActionSpec, rules: Ruleset) -> bool:
    given = [effects_in(rules)[key] for key in each_of(action.effect)]
    return any(each.has_drawbacks for each in given) and not any(each.has_benefits for each in given)
