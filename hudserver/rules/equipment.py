"""Putting items to use: requirements, what makes way for what, and timed boosts."""

from hudserver.errors import Refusal
from hudserver.rules.character import Condition
from hudserver.rules.inventory import Owned, equipped
from hudserver.rules.item_spec import Boost, ItemSpec
from hudserver.rules.sheet import Sheet

BOOST = "boost:"


def unmet(sheet: Sheet, thing: Owned) -> str | None:
    """A requirement that is not met. Neither the item's own bonus nor a passing one counts towards it."""
    was_equipped, thing.item.equipped = thing.item.equipped, False
    short = [(key, least) for key, least in thing.spec.requires.items() if sheet.steady(key) < least]
    thing.item.equipped = was_equipped
    if not short:
        return None
    key, least = short[0]
    return f"{thing.label} needs {sheet.rules.label(key)} {least}, and {sheet.name} has {sheet.steady(key)}."


def rivals(sheet: Sheet, kind: str, spec: ItemSpec) -> list[Owned]:
    """What must come off first. A copy always does, so that no bonus counts twice."""
    return [
        each
        for each in equipped(sheet)
        if each.item.kind == kind or (spec.place and each.spec.place == spec.place)
    ]


def put_on(sheet: Sheet, thing: Owned) -> list[Owned]:
    """Equips an item and gives those that made way. Pools stay as they are, so swapping never heals."""
    displaced = rivals(sheet, thing.item.kind, thing.spec)
    for each in displaced:
        if each.spec.augments and not thing.spec.augments:
            raise Refusal(f"{each.label} is installed in that place. Uninstall it first.")
        each.item.equipped = False
    if reason := unmet(sheet, thing):
        raise Refusal(reason)
    thing.item.equipped = True
    return displaced


def boosts(sheet: Sheet) -> dict[str, Condition]:
    """By the catalogue key of the item that gave each."""
    conditions = sheet.character.conditions
    return {key.removeprefix(BOOST): each for key, each in conditions.items() if key.startswith(BOOST)}


def start_boost(sheet: Sheet, kind: str, boost: Boost, now: int) -> None:
    """A second dose starts the time again, and adds nothing."""
    sheet.character.conditions[BOOST + kind] = Condition(now, now + boost.seconds, dict(boost.modifiers))
