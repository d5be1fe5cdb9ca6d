"""What GMs do to pools beyond healing and hurting: reviving the unconscious, and shifts for the story."""

from hudserver.errors import Refusal
from hudserver.rules import harm
from hudserver.rules.mechanics.knockout import REVIVED, Knockout
from hudserver.rules.mechanics.shifts import SHIFT, Shifts
from hudserver.rules.sheet import Sheet, require_active
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.medicine.health import LARGEST_AMOUNT
from hudserver.services.permissions import require_gm_over
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("revive", undo=Undo("revival", harm=True, favours="nobody"))
event_kind("shift", undo=Undo("shift", harm=True))


def revive(game: Game, sheet: Sheet) -> Event:
    require_gm_over(game, sheet)
    require_active(sheet)
    knockout = sheet.rules.need(Knockout)
    if not knockout.is_out(sheet):
        raise Refusal(f"{sheet.name} is not unconscious.")
    text = sheet.rules.say(REVIVED, giver=game.actor_name, name=sheet.name, pools=knockout.wake(sheet))
    return game.record("revive", text, about=[sheet])


def shift(game: Game, sheet: Sheet, amount: int, reason: str) -> Event:
    require_gm_over(game, sheet)
    require_active(sheet)
    if not 1 <= abs(amount) <= LARGEST_AMOUNT:
        raise Refusal(f"A shift is from 1 to {LARGEST_AMOUNT:,} either way.", field="amount")
    rules, reason = sheet.rules, checked(reason, "reason")
    pool = rules.need(Shifts).pool
    effect = harm.heal(sheet, pool, amount) if amount > 0 else harm.hurt(sheet, pool, -amount, game.moment)
    text = rules.say(
        SHIFT,
        giver=game.actor_name,
        name=sheet.name,
        label=rules.label(pool),
        amount=f"{amount:+}",
        reason=aside(reason),
        pool=effect.text,
    )
    return game.record("shift", text, about=[sheet], reason=reason)
