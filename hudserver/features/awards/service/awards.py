"""Awards, which a GM makes from nothing, and gifts, which anyone makes from their pool."""

from collections.abc import Sequence

from hudserver.errors import Forbidden, Refusal
from hudserver.features.awards.rules import AWARD, GIVE, Awards
from hudserver.features.awards.service import allowances
from hudserver.features.gear.rules.goods import Goods
from hudserver.features.gear.service import starting_goods
from hudserver.features.levels.rules import Growth
from hudserver.rules.sheet import Sheet, names_of, require_active
from hudserver.services import groups
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import signature
from hudserver.store.events import Event
from hudserver.text import aside, checked

LARGEST_AWARD = 100_000


event_kind("award", undo=Undo("award", favours="nobody", own_at_any_time=True))
# Of those in a gift, only the giver, who comes first, gets anything back.
event_kind("give", undo=Undo("gift", favours="the first"))


def award(game: Game, sheets: Sequence[Sheet], amount: int, reason: str, *, to_pool: bool = False) -> Event:
    """One event, however many receive it. `to_pool` overrides what they prefer."""
    game.require(Role.GM)
    sheets, reason = _recipients(sheets, amount), checked(reason, "reason")
    for sheet in sheets:
        game.require_impartial(sheet)
    facts = allowances.spend(game, amount, len(sheets))
    fields = _credit(game, sheets, amount, need_pool(game) if to_pool else None)
    text = game.rules.say(AWARD, giver=game.actor_name, reason=aside(reason), **fields)
    return game.record("award", text, about=sheets, reason=reason, facts=facts | signature(game))


def give(game: Game, giver: Sheet, sheets: Sequence[Sheet], amount: int, reason: str) -> Event:
    """Each recipient gets `amount`, and the pool must cover them all."""
    game.require_control(giver)
    require_active(giver)
    sheets, reason = _recipients(sheets, amount), checked(reason, "reason")
    for sheet in sheets:
        if sheet.avatar is None:
            raise Refusal(f"{sheet.name} has no player, and a pool is for rewarding other players.")
        if sheet.avatar == giver.avatar or game.owns(sheet):
            raise Forbidden(f"{sheet.name} is your own character, and a pool is for rewarding other players.")
    starting_goods.require_spare(game, giver, Goods({need_pool(game): amount * len(sheets)}))
    giver.pay({need_pool(game): amount}, len(sheets))
    text = game.rules.say(GIVE, giver=giver.name, reason=aside(reason), **_credit(game, sheets, amount))
    return game.record("give", text, about=[giver, *sheets], reason=reason)


def surplus_warning(game: Game, sheets: Sequence[Sheet], amount: int) -> str:
    """What an award or gift of that much would lose to a new level, or nothing where all of it counts."""
    losses = {}
    for sheet in sheets:
        growth, key = sheet.rules.find(Growth), destination(game, sheet)
        if growth and (lost := growth.lost_of(sheet, key, amount)):
            losses[sheet.id] = lost, sheet.rules.amount(key, lost)
    if not losses:
        return ""
    names = names_of([sheet for sheet in sheets if sheet.id in losses])
    most = ("up to " if len(set(losses.values())) > 1 else "the ") + max(losses.values())[1]
    return (
        f"{names} will gain a level and lose {most} left over. "
        "Award it in parts, or have an admin carry it over in Settings."
    )


def prefer(game: Game, *, pool: bool) -> None:
    """The choice is the avatar's, and stands for all its characters."""
    need_pool(game)
    game.me.prefers_pool = pool


def destination(game: Game, sheet: Sheet) -> str:
    """The balance that this character's awards go to."""
    rule = game.rules.need(Awards)
    return (
        rule.pool if rule.pool and sheet.avatar and game.avatar(sheet.avatar).prefers_pool else rule.balance
    )


def need_pool(game: Game) -> str:
    pool = game.rules.need(Awards).pool
    if pool is None:
        raise Refusal(f"{game.rules.name} has no pool to give from.", field="to_pool")
    return pool


def _recipients(sheets: Sequence[Sheet], amount: int) -> list[Sheet]:
    if not 1 <= amount <= LARGEST_AWARD:
        raise Refusal(f"The amount must be from 1 to {LARGEST_AWARD:,}.", field="amount")
    for sheet in sheets:
        require_active(sheet)
    return groups.recipients(sheets)


def _credit(game: Game, sheets: Sequence[Sheet], amount: int, into: str | None = None) -> dict[str, object]:
    """Pays everyone, and gives the blanks of the sentence that says so."""
    balance, pooled = game.rules.need(Awards).balance, 0
    for sheet in sheets:
        key = into or destination(game, sheet)
        sheet.add(key, amount)
        pooled += key != balance
    words = game.rules.label(balance) + (" each" if len(sheets) > 1 else "")
    if pooled:
        words += ", into the pool" + (f" for {pooled} of them" if pooled < len(sheets) else "")
    return {"names": names_of(sheets), "amount": f"{amount:,}", "balance": words}
