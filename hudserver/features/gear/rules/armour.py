"""Armour: which piece takes a hit, how much it stops, and its wear."""

from collections.abc import Iterator
from dataclasses import dataclass

from hudserver.rules.inventory import Owned, equipped
from hudserver.rules.item_spec import Armour
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Soak:
    piece: Owned
    amount: int
    broke: bool


def rating(sheet: Sheet, damage_type: str | None) -> int:
    """The most points that one piece stops outright, for a damage formula that takes armour off itself."""
    return max((armour.flat for _, armour in _sound(sheet, damage_type)), default=0)


def soak(sheet: Sheet, damage_type: str | None, damage: int, wear: int, *, flat: bool = True) -> Soak | None:
    """The one piece that stops the most takes the hit, and wears. None where nothing stops any of it.

    Without `flat`, its points have been taken off already, and only its percentage stops more.
    """
    best, most, durability = None, 0, 0
    for piece, armour in _sound(sheet, damage_type):
        stopped = max(min(damage, armour.flat) if flat else armour.flat, damage * armour.percent // 100)
        if stopped > most:
            best, most, durability = piece, stopped, armour.durability
    if best is None or best.spec.armour is None:
        return None
    if durability:
        best.item.wear = min(durability, best.item.wear + wear)
    more = most if flat else damage * best.spec.armour.percent // 100
    return Soak(best, more, broke=0 < durability <= best.item.wear)


def _sound(sheet: Sheet, damage_type: str | None) -> Iterator[tuple[Owned, Armour]]:
    for piece in equipped(sheet):
        armour = piece.spec.armour
        if armour and armour.stops(damage_type) and not 0 < armour.durability <= piece.item.wear:
            yield piece, armour
