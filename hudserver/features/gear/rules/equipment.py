"""Putting items to use: requirements, what makes way for what, and timed boosts."""

from hudserver.errors import Refusal
from hudserver.features.gear.rules import fittings
from hudserver.rules.boosts import boost_kind
from hudserver.rules.character import Condition
from hudserver.rules.inventory import Owned, equipped, item_label, owned, rivals
from hudserver.rules.item_spec import Boost, ItemSpec
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

WORN_OFF = Phrase("boost_ends", "{item} wears off for {name}")

BOOST = "boost:"
_BOOSTS = boost_kind(
    BOOST,
    lambda sheet, kind: sheet.rules.say(WORN_OFF, name=sheet.name, item=item_label(sheet.rules, kind)),
    lambda sheet, kind: item_label(sheet.rules, kind),
)


def unmet(sheet: Sheet, thing: Owned) -> str | None:
    """A requirement that is not met. Neither the item's own bonus nor a passing one counts towards it."""
    was_equipped, thing.item.equipped = thing.item.equipped, False
    reason = shortfall(sheet, thing.label, thing.spec)
    thing.item.equipped = was_equipped
    return reason


def shortfall(sheet: Sheet, label: str, spec: ItemSpec) -> str | None:
    """`unmet`, for something that is not in use and need not be owned."""
    short = [(key, least) for key, least in spec.requires.items() if sheet.steady(key) < least]
    if not short:
        return None
    key, least = short[0]
    return f"{label} needs {sheet.rules.label(key)} {least}, and {sheet.name} has {sheet.steady(key)}."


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


def spare_weapons(sheet: Sheet) -> list[Owned]:
    """One of each kind that is carried and could be equipped, unless a copy is in hand."""
    return [each for each in _spares(sheet) if each.spec.weapon]


def emptied(sheet: Sheet) -> list[Owned]:
    """The weapons in hand that have no rounds left."""
    return [
        each
        for each in equipped(sheet)
        if (weapon := each.spec.weapon) and weapon.capacity and each.item.shots_fired >= weapon.capacity
    ]


def overlooked(sheet: Sheet) -> list[Owned]:
    """Spare weapons where none is in hand, and spare armour whose place is free."""
    armed = any(each.spec.weapon for each in equipped(sheet))
    return [
        each
        for each in _spares(sheet)
        if (each.spec.weapon and not armed)
        or (each.spec.armour and not rivals(sheet, each.item.kind, each.spec))
    ]


def _spares(sheet: Sheet) -> list[Owned]:
    seen, found = {each.item.kind for each in equipped(sheet)}, []
    for each in owned(sheet):
        if each.item.kind in seen or each.spec.augments or fittings.under_way(each.item):
            continue
        if not unmet(sheet, each):
            seen.add(each.item.kind)
            found.append(each)
    return found


def boosts(sheet: Sheet) -> dict[str, Condition]:
    """By the catalogue key of the item that gave each."""
    return _BOOSTS.on(sheet)


def start_boost(sheet: Sheet, kind: str, boost: Boost, now: int) -> None:
    _BOOSTS.start(sheet, kind, boost, now)
