"""A GM's change to one of the numbers that the ruleset leaves to GMs."""

from collections.abc import Sequence

from hudserver.errors import Refusal
from hudserver.features.alterations.rules import ALTERS, Alterations
from hudserver.rules.sheet import Sheet, budgets_held, names_of, require_active
from hudserver.services.actor import Role
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_giveable
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("alter", undo=None)


def alter(game: Game, sheets: Sequence[Sheet], key: str, number: int, reason: str = "") -> Event:
    """Sets the value to `number` for all of them, or for none."""
    game.require(Role.GM)
    rules, reason = game.rules, checked(reason, "reason", required=False)
    require_giveable(game, key)
    if not sheets:
        raise Refusal("There is nobody near with a character.")
    for sheet in sheets:
        game.require_impartial(sheet)
        require_active(sheet)
        if key not in sheet.rules.need(Alterations).values:
            raise Refusal(f"{rules.label(key)} is not one of the numbers that GMs change.")
    if all(sheet.permanent(key) == number for sheet in sheets):
        raise Refusal(f"{rules.label(key)} is {number:,} already.")
    for sheet in sheets:
        with budgets_held(sheet, but=key):
            sheet.add(key, number - sheet.permanent(key))
    fields = {"names": names_of(sheets), "value": rules.label(key), "number": f"{number:,}"}
    text = rules.say(ALTERS, actor=game.actor_name, reason=aside(reason), **fields)
    return game.record("alter", text, about=sheets, visibility="private", reason=reason)
