"""What GMs do to pools beyond healing and hurting: reviving the dead and the unconscious, and shifts for the story."""

from hudserver.errors import Refusal
from hudserver.features.health.rules.shifts import SHIFT, Shifts
from hudserver.features.health.service.health import LARGEST_AMOUNT
from hudserver.rules import harm
from hudserver.rules.sheet import Sheet, require_active
from hudserver.rules.wording import Phrase
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over
from hudserver.services.sheets import own_characters
from hudserver.store.events import Event
from hudserver.text import aside, checked

event_kind("revive", undo=Undo("revival", harm=True, favours="nobody"))
event_kind("shift", undo=Undo("shift", harm=True))


REVIVED = Phrase("revived", "{giver} revives {name}{reason}: {pools}")


def can_be_revived(sheet: Sheet) -> bool:
    status = sheet.character.status
    return status == "dead" or (
        status == "active" and any(each.is_down(sheet) for each in sheet.rules.mechanics)
    )


def revive(game: Game, sheet: Sheet, reason: str = "") -> Event:
    """Brings back a character who is dead or unconscious, with every pool full."""
    game.require(Role.GM)
    game.require_impartial(sheet)
    reason, dead = checked(reason, "reason", required=False), sheet.character.status == "dead"
    if not can_be_revived(sheet):
        require_active(sheet)
        raise Refusal(f"{sheet.name} is not unconscious or dead.")
    sheet.character.status = "active"
    for mechanic in sheet.rules.mechanics:
        mechanic.revive(sheet)
    sheet.fill_pools()
    pools = ", ".join(map(sheet.reading, sheet.rules.pools)) or "alive again"
    text = sheet.rules.say(REVIVED, giver=game.actor_name, name=sheet.name, reason=aside(reason), pools=pools)
    if dead and not own_characters.hand_back(game, sheet):
        text += ". Its player can switch back"
    return game.record("revive", text, about=[sheet], reason=reason)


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
