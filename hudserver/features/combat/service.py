"""What a fighter can attack with and whom, in whichever way the game settles attacks."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.features.combat.rules import BACKFIRE, COOLDOWN, TENDED
from hudserver.features.effects.rules.bearing import require_unbarred
from hudserver.features.effects.rules.effect import ATTACK
from hudserver.features.scenes.service import turns
from hudserver.loader import Hook
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.services.event_kinds import Undo, effect_on, event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event


@dataclass(frozen=True, slots=True)
class Means:
    """A weapon or a move. One that is `empty` is a gun that must first be reloaded.

    `slot` is the weapon's, where `key` is something else.
    """

    key: str
    label: str
    usual_damage: float
    empty: bool
    slot: str = ""


@dataclass(frozen=True, slots=True)
class WayOfAttacking:
    """`is_ready` says whether a means, by its key, can be used on this turn."""

    at_hand: Callable[[Sheet], list[Means]]
    attack: Callable[[Game, Sheet, Sheet, str], list[Event]]
    is_ready: Callable[[Game, Sheet, str], bool] = lambda game, sheet, key: True


# Gives a feature's way of attacking, under rules that use it.
ways_of_attacking = Hook[Callable[[Ruleset], WayOfAttacking | None]]("service")


def has_attacks(rules: Ruleset) -> bool:
    return _way_in(rules) is not None


def at_hand(sheet: Sheet) -> list[Means]:
    """All that can be used now, or after reloading."""
    way = _way_in(sheet.rules)
    return way.at_hand(sheet) if way else []


def usable(game: Game, sheet: Sheet) -> list[Means]:
    """`at_hand`, less what a cost or a cooldown rules out on this turn."""
    way = _way_in(sheet.rules)
    return [each for each in way.at_hand(sheet) if way.is_ready(game, sheet, each.key)] if way else []


def attack(game: Game, sheet: Sheet, target: Sheet, means: Means) -> list[Event]:
    way = _way_in(sheet.rules)
    if way is None:
        raise Refusal(f"{sheet.rules.name} has no attacks.")
    return way.attack(game, sheet, target, means.key)


@lru_cache(maxsize=512)
def usual(damage: Notation) -> float:
    """The average, or the middle of the range where the average would take too long to work out."""
    if damage.tree or damage.edge:
        with suppress(Refusal):
            ways = damage.outcomes()
            return sum(total * count for total, count in ways.items()) / sum(ways.values())
    return (damage.minimum + damage.maximum) / 2


def _way_in(rules: Ruleset) -> WayOfAttacking | None:
    return next(filter(None, (find(rules) for find in ways_of_attacking)), None)


def require_opponent(game: Game, sheet: Sheet, target: Sheet) -> None:
    fighters = turns.require_turn(game, sheet).fight.fighters
    require_unbarred(sheet, ATTACK)
    if target.id not in fighters:
        raise Refusal(f"{target.name} has not joined this fight.")
    if fighters[target.id].out:
        raise Refusal(f"{target.name} is out of the fight.")
    if fighters[target.id].side == fighters[sheet.id].side:
        raise Refusal(f"{target.name} is on your own side.")


def results_of(event: Event, rules: Ruleset) -> Event:
    """What an action did to anyone. Its cost, cooldown and ammunition stay spent."""
    actor, cost = event.characters[0], event.facts.get("cost", {})
    changes = [
        replace(each, delta=each.delta + cost.get(each.field, 0)) if each.character == actor else each
        for each in event.changes
    ]
    edits = [
        each
        for each in event.edits
        if each.character != actor or not (each.part == "items" or each.key.startswith(COOLDOWN))
        if each.key != TENDED or event.facts.get("healed")
    ]
    return replace(event, changes=[each for each in changes if each.delta], edits=edits)


def _damage_done(event: Event, rules: Ruleset) -> Event:
    if "action" in event.facts:
        return results_of(event, rules)
    if event.facts.get("outcome") != BACKFIRE:
        return effect_on(event, event.facts.get("defender"))
    return replace(effect_on(event, event.characters[0]), changes=turns.blows_in(event, rules))


event_kind("attack", undo=Undo("the damage of attack", harm=True, effect=_damage_done), in_fights=True)
