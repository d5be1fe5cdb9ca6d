"""A GM's corrections to a sheet. Each has a reason, is told to the player and can be undone."""

from typing import Any

from hudserver.errors import Refusal
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet, budgets_held
from hudserver.rules.wording import Phrase
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.event_kinds import Undo, event_kind
from hudserver.services.game import Game
from hudserver.services.permissions import require_gm_over, signature
from hudserver.store.events import Event
from hudserver.text import NAME_LENGTH, aside, checked

ADJUST = Phrase("adjust", "{giver} adjusts {name}{reason}: {value} {amount}, from {before} to {after}")
RENAME = Phrase("rename", "{giver} renames {name}{reason}: now known as {new_name}")


event_kind("adjust", undo=Undo("adjustment"))


def adjust(game: Game, sheet: Sheet, key: str, delta: int, reason: str) -> Event:
    """Moves any number. A derived one keeps the difference on top of its formula."""
    require_gm_over(game, sheet)
    rules, reason = sheet.rules, checked(reason, "reason")
    key = rules.need_value(key, field="value")
    before = sheet.permanent(key)
    if not delta:
        raise Refusal(f"That would leave {sheet.name}'s {rules.label(key)} at {before:,}.", field="amount")
    facts: dict[str, Any] = {}
    for count in hooks.on_staff_gift if delta > 0 else ():
        facts |= count(game, key, delta)
    try:
        with budgets_held(sheet, but=key):
            sheet.add(key, delta)
    except Refusal as refusal:
        raise Refusal(str(refusal), field="amount") from None
    text = rules.say(
        ADJUST,
        giver=game.actor_name,
        name=sheet.name,
        reason=aside(reason),
        value=rules.label(key),
        amount=f"{delta:+,}",
        before=f"{before:,}",
        after=f"{sheet.permanent(key):,}",
    )
    facts |= {"value": key, **signature(game)}
    return game.record("adjust", text, about=[sheet], visibility="private", reason=reason, facts=facts)


def set_to(game: Game, sheet: Sheet, key: str, number: int, reason: str) -> Event:
    """`number` leaves out gear, traits and conditions, which go on counting on top of it."""
    game.require(Role.GM)
    key = sheet.rules.need_value(key, field="value")
    return adjust(game, sheet, key, number - sheet.permanent(key), reason)


def rename(game: Game, sheet: Sheet, name: str, reason: str) -> Event:
    require_gm_over(game, sheet)
    name, reason = checked(name, "name", NAME_LENGTH), checked(reason, "reason")
    if not fold(name):
        raise Refusal("A name cannot be made of dashes and spaces alone.", field="name")
    if name == sheet.character.name:
        raise Refusal(f"That is already {sheet.name}'s name.", field="name")
    old, sheet.character.name = sheet.name, name
    text = sheet.rules.say(RENAME, giver=game.actor_name, name=old, reason=aside(reason), new_name=sheet.name)
    return game.record("adjust", text, about=[sheet], visibility="private", reason=reason)
