"""Damage and healing, as every game has them. Mechanics add what defeat means."""

from dataclasses import dataclass

from hudserver.rules.mechanic import Mechanic, Moment
from hudserver.rules.sheet import Sheet


@dataclass(frozen=True, slots=True)
class PoolChange:
    amount: int
    text: str  # the pool as it now stands, and what followed: “Health 0/80. Mojo is defeated”


def hurt(sheet: Sheet, pool: str, amount: int, moment: Moment) -> PoolChange:
    excess = amount + sheet.add_clamped(pool, -amount)
    mechanics = sheet.rules.doing(Mechanic.after_damage)
    notes = [note for each in mechanics for note in each.after_damage(sheet, pool, excess, moment)]
    return PoolChange(amount, ". ".join([sheet.reading(pool), *notes]))


def heal(sheet: Sheet, pool: str, amount: int) -> PoolChange:
    """The effect's amount is what was really healed."""
    healed = 0
    notes: list[str] = []
    for mechanic in sheet.rules.mechanics:
        taken, said = mechanic.absorb_healing(sheet, pool, amount - healed)
        healed += taken
        notes += said
    healed += sheet.add_clamped(pool, amount - healed)
    return PoolChange(healed, ". ".join([sheet.reading(pool), *notes]))
