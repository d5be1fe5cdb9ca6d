"""Armour: which piece takes a hit, how much it stops, and its wear."""

from dataclasses import dataclass

from hudserver.rules.inventory import Owned, equipped
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True, slots=True)
class Soak:
    piece: Owned
    amount: int
    broke: bool


def soak(sheet: Sheet, damage_type: str | None, damage: int, wear: int) -> Soak | None:
    """The one piece that stops the most takes the hit, and wears. None where nothing stops any of it."""
    best, most, durability = None, 0, 0
    for piece in equipped(sheet):
        armour = piece.spec.armour
        if armour is None or not armour.stops(damage_type) or 0 < armour.durability <= piece.item.wear:
            continue
        stopped = min(damage, max(armour.flat, damage * armour.percent // 100))
        if stopped > most:
            best, most, durability = piece, stopped, armour.durability
    if best is None:
        return None
    if durability:
        best.item.wear = min(durability, best.item.wear + wear)
    return Soak(best, most, broke=0 < durability <= best.item.wear)
