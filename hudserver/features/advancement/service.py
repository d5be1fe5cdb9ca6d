"""Buying from the price list."""

from collections.abc import Iterator
from contextlib import contextmanager

from hudserver.errors import Refusal
from hudserver.features.advancement.rules import HEAD_START, Advancement
from hudserver.features.scenes.service.scenes import in_fight
from hudserver.rules.actions import Action
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.refereeing.reversal import Reversal, around_reversal
from hudserver.store.events import Event


def buy(game: Game, sheet: Sheet, key: str, count: int) -> Event:
    game.require_control(sheet)
    sheet.require_able(Action.ADVANCE)
    if in_fight(game, sheet):
        raise Refusal(f"{sheet.name} cannot advance in the middle of a fight.")
    rule = sheet.rules.need(Advancement)
    head_start = rule.need(sheet, key).head_start
    facts = {"value": key, "count": count} | ({HEAD_START: head_start} if head_start else {})
    text = rule.buy(sheet, key, count)
    return game.record("purchase", text, about=[sheet], visibility="private", facts=facts)


@around_reversal
@contextmanager
def _require_nothing_built_on(reversal: Reversal) -> Iterator[None]:
    """Refuses to undo a specialisation's first purchase before later ones, which rely on its head start."""
    sheet, facts = reversal.sheet, reversal.event.facts
    key = facts["value"] if HEAD_START in facts else None
    if key and sheet.character.values.get(key, 0) + reversal.deltas.get(key, 0) > 0:
        label = sheet.rules.label(key)
        raise Refusal(f"{sheet.name}'s {label} has been raised since. Undo what came later first.")
    yield
