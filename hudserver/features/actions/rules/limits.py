"""What keeps a character from an action: its cost, cooldown, uses and requirements."""

from dataclasses import dataclass

import msgspec

from hudserver.features.actions.rules.spec import ActionSpec
from hudserver.features.combat.rules import COOLDOWN, TENDED
from hudserver.features.effects import rules as effects
from hudserver.features.effects.rules.effect import ATTACK, FLEE, effect_label
from hudserver.rules.character import Condition
from hudserver.rules.conditions import Kept, OnTime, condition_kind
from hudserver.rules.inventory import count_of, equipped, item_label
from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.text import counted, duration

READY = Phrase("action_ready", "{name} can use {action} again")

condition_kind(
    COOLDOWN,
    ends=OnTime(
        lambda sheet, key: sheet.rules.say(READY, name=sheet.name, action=label_of(key)),
    ),
)
# The fight that a character was last attacked in, and how much each action has healed them since.
_TENDED = condition_kind(TENDED, ends=Kept())
_FIGHT = "(fight)"


class Tally(msgspec.Struct, omit_defaults=True):
    """One character's actions in one fight, by key: how often each was used, and the turn when it is ready.

    Outside a fight, each action is a turn, and the tally lapses at `until`.
    """

    turn: int = 0
    uses: dict[str, int] = {}
    ready: dict[str, int] = {}
    until: int = 0


@dataclass(frozen=True, slots=True)
class Standing:
    """Where a character is about to act. `opened` is whether anyone has attacked there yet."""

    tally: Tally
    in_fight: bool
    opened: bool
    now: int


def why_not(sheet: Sheet, key: str, action: ActionSpec, standing: Standing) -> str | None:
    label, tally = action.named(key), standing.tally
    aim = action.aim(sheet.rules)
    flees = action.escapes and aim == "self"
    if barred := effects.bar(sheet, key, *[ATTACK] * (aim == "enemy"), *[FLEE] * action.escapes):
        return barred
    if not standing.in_fight and (action.when == "in_fights" or flees):
        return f"{label} can only be used in a fight."
    if standing.in_fight and action.when == "outside_fights":
        return f"{label} cannot be used during a fight."
    if lack := lacking(sheet, label, action):
        return lack
    if not action.opens_fight and not standing.opened:
        return f"{label} cannot open a fight. Someone must attack in another way first."
    if action.uses and tally.uses.get(key, 0) >= action.uses:
        again = (
            "" if standing.in_fight else f" It returns after {duration(tally.until - standing.now)} of rest."
        )
        return f"{label} can be used {counted(action.uses, 'time')} in a fight, and that is spent.{again}"
    if (turns := tally.ready.get(key, 0) - tally.turn) > 0:
        wait = counted(turns, "turn" if standing.in_fight else "other action")
        return f"{label} is ready again after {wait}."
    if cooling := sheet.character.conditions.get(COOLDOWN + key):
        return f"{label} is ready again in {duration(cooling.until - standing.now)}."
    for value, amount in action.cost.items():
        if (held := sheet.permanent(value)) - amount < sheet.rules.values[value].min:
            return f"{label} costs {sheet.rules.amount(value, amount)}, and {sheet.name} has {held:,}."
    return None


def lacking(sheet: Sheet, label: str, action: ActionSpec) -> str | None:
    rules = sheet.rules
    for value, least in action.requires.items():
        if sheet.value(value) < least:
            return f"{label} needs {rules.label(value)} {least}, and {sheet.name} has {sheet.value(value)}."
    if action.needs_weapon and not any(each.spec.weapon for each in equipped(sheet)):
        return f"{label} needs a weapon, and {sheet.name} has none equipped."
    if action.needs_item and not count_of(sheet, action.needs_item):
        return f"{label} needs {item_label(rules, action.needs_item)}, and {sheet.name} has none."
    if action.needs_effect and not effects.has(sheet, action.needs_effect):
        return f"{label} needs the effect {effect_label(rules, action.needs_effect)}, which {sheet.name} does not have."
    return None


def spend(sheet: Sheet, key: str, action: ActionSpec, standing: Standing) -> None:
    tally = standing.tally
    sheet.pay(action.cost)
    if action.uses:
        tally.uses[key] = tally.uses.get(key, 0) + 1
    if action.cooldown_turns:
        tally.ready[key] = tally.turn + action.cooldown_turns + 1
    if action.cooldown_seconds:
        until = standing.now + action.cooldown_seconds
        sheet.character.conditions[COOLDOWN + key] = Condition(standing.now, until)


def note_fight(sheet: Sheet, fight_id: str) -> None:
    """Being attacked in a new fight renews what can be healed."""
    tended = sheet.character.conditions.get(_TENDED)
    if tended is None or tended.details.get(_FIGHT) != fight_id:
        sheet.character.conditions[_TENDED] = Condition(details={_FIGHT: fight_id})


def healing_left(sheet: Sheet, key: str, action: ActionSpec) -> int | None:
    """None where there is no limit."""
    return action.most_healed and max(0, action.most_healed - _healed(sheet, key))


def note_healing(sheet: Sheet, key: str, amount: int) -> None:
    sheet.character.conditions.setdefault(_TENDED, Condition()).details[key] = _healed(sheet, key) + amount


def _healed(sheet: Sheet, key: str) -> int:
    amount = sheet.character.conditions.get(_TENDED, Condition()).details.get(key)
    return amount if isinstance(amount, int) else 0
