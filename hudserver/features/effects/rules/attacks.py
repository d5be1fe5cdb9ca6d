"""Where effects meet an attack: who takes it, how much of it gets through, and what it leaves behind."""

from hudserver.features.effects.rules import bearing
from hudserver.features.effects.rules.effect import ACT
from hudserver.features.scenes.rules.fights import Arena
from hudserver.rules.mechanic import Moment
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

STEPS_IN = Phrase("effect_guard", "{guard} steps in front of {name}")
STOPS = Phrase("effect_protects", "{effect} stops {amount}")


def taker(arena: Arena, attacker: Sheet, target: Sheet) -> tuple[Sheet, list[str]]:
    """Who an attack falls on: the target, or its guard if that one is in the fight and able."""
    guard_id = bearing.guardian_id(target)
    guard = next((each for each in arena.opponents(attacker) if each.id == guard_id), None)
    if guard is None or arena.mechanic.is_out(arena.fight, guard) or bearing.bar(guard, ACT):
        return target, []
    stepped = target.rules.say(STEPS_IN, guard=guard.name, name=target.name)
    return guard, [stepped, *bearing.after_attacked(target)]


def softened(victim: Sheet, damage: int) -> tuple[int, list[str]]:
    """The damage that gets through the victim's effects."""
    stopped = min(damage, bearing.protection(victim))
    if not stopped:
        return damage, []
    names = listed(each.label for each, effect in bearing.borne(victim) if effect.protection)
    return damage - stopped, [victim.rules.say(STOPS, effect=names, amount=stopped)]


def aftermath(attacker: Sheet, defender: Sheet, effect: str | None, moment: Moment) -> list[str]:
    """`effect` is what the attack gives: None for one that missed."""
    ended = bearing.after_attacked(defender)
    return [*ended, bearing.give(defender, effect, moment, giver=attacker)] if effect else ended
