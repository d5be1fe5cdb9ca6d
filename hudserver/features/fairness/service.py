"""The community's public dice, for anyone to check."""

from collections import defaultdict

from hudserver.dice.fairness import Spread, spread_of
from hudserver.services.game import DICE_TALLY, Game


def spreads(game: Game) -> list[Spread]:
    """One for each kind of die, the most rolled first."""
    by_sides: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for field, count in game.tx.tallies(DICE_TALLY).items():
        sides, face = map(int, field.split(":"))
        by_sides[sides][face] = count
    found = [spread_of(sides, faces) for sides, faces in by_sides.items() if sides > 1]
    return sorted(found, key=lambda each: (-each.rolls, each.sides))
