"""Turns of several actions each, for a game that leaves what an action achieves to the table."""

from collections.abc import Iterable
from typing import Annotated, ClassVar

from hudserver.dice.formula import Formula
from hudserver.features.scenes.rules.fights import Arena, FightRules, Order
from hudserver.rules.schema import Bounds
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

ORDER = Phrase("action_order", "Round {round}: {names}")
OUT_OF_TURN = Phrase("action_out_of_turn", "{test}, out of turn")


class ActionTurns(FightRules, kw_only=True):
    """The highest `first` acts first, and equals go in the order that they joined."""

    key: ClassVar[str] = "action_turns"
    has_sides: ClassVar[bool] = False
    how_to_start: ClassVar[str] = (
        "To take turns, gather in a scene, each choose Join fight, then Start fight."
    )

    first: Formula
    per_turn: Formula
    # What players are told about combat, as turns begin and when they ask.
    note: Annotated[str, Bounds(maximum=300)] = ""

    def order(self, arena: Arena) -> Order:
        sheets = sorted(arena.standing(), key=lambda sheet: -self.first.evaluate(sheet.value))
        names = ", ".join(f"{sheet.name} ({self.actions(arena, sheet)})" for sheet in sheets)
        return Order(
            [[sheet.id] for sheet in sheets], arena.rules.say(ORDER, round=arena.fight.round, names=names)
        )

    def actions(self, arena: Arena, sheet: Sheet) -> int:
        return max(1, self.per_turn.evaluate(sheet.value))

    def start(self, arena: Arena) -> Iterable[str]:
        return [self.note.rstrip(".")] if self.note else []
