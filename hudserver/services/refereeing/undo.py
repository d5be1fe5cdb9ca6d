"""Undoing an event: once, whole or not at all, as a new event. The record itself is never rewritten."""

from hudserver.errors import Forbidden, Refusal
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet, names_of
from hudserver.rules.wording import Phrase
from hudserver.services import history, hooks
from hudserver.services.actor import Role
from hudserver.services.differences import IDENTITY, snapshot
from hudserver.services.event_kinds import Undo, effect_of, event_kind, kind_of
from hudserver.services.game import Game
from hudserver.services.history import UNDONE, undone_by
from hudserver.services.refereeing.reversal import reverse
from hudserver.services.sheets import own_characters
from hudserver.store.events import LEDGER, Event
from hudserver.store.log import EventFilter
from hudserver.text import aside, checked

UNDO = Phrase("undo", "{giver} undoes {what} {receipt}{reason}: {outcome}")

_MOST_DETAILED = 3


event_kind("undo", undo=None)


def undo(game: Game, receipt: str, reason: str = "") -> Event:
    game.require(Role.GM)
    event, reason = history.find(game, receipt), checked(reason, "reason", required=False)
    how = _allowed_undo(game, event)
    effect = effect_of(event, game.rules)
    sheets = [game.sheet(each) for each in _affected(effect)]
    revived = _status_changes(event, before="dead")
    living = [sheet for sheet in sheets if sheet.character.status != "dead" and sheet.id not in revived]
    for sheet in sheets:
        if not (how.own_at_any_time and event.actor == game.actor.avatar):
            game.require_neutral(sheet)
    before = [snapshot(sheet.character) for sheet in sheets]
    outcomes = [_reverse(game, sheet, effect, how) for sheet in sheets]
    if how.if_nothing_changes and before == [snapshot(sheet.character) for sheet in sheets]:
        raise Refusal(how.if_nothing_changes.format(name=names_of(sheets)))
    outcome = "; ".join(outcomes) if len(sheets) <= _MOST_DETAILED else f"taken back from {names_of(sheets)}"
    for hook in hooks.on_undo:
        hook(game, event)
    words = {"giver": game.actor_name, "what": how.what, "receipt": event.receipt}
    done = game.record(
        "undo",
        game.rules.say(UNDO, **words, reason=aside(reason), outcome=outcome),
        about=sheets,
        visibility=event.visibility,
        reason=reason,
        facts={"undoes": event.receipt},
    )
    # A death shows only once `record` has applied the consequences. Refusing now still discards everything.
    if killed := [sheet for sheet in living if sheet.character.status == "dead"]:
        raise Refusal(f"Undoing this would kill {names_of(killed)}, who has been hurt since.")
    game.tx.put(UNDONE, event.receipt, done.receipt)
    return done


def why_not(game: Game, event: Event) -> str | None:
    """Why the event cannot be undone, if so. It reads no sheets, so `undo` may still refuse because of one."""
    if game.role < Role.GM:
        return "Only a GM can undo."
    try:
        _allowed_undo(game, event)
    except Refusal as obstacle:
        return str(obstacle)
    return None


def recent(game: Game, limit: int) -> list[Event]:
    """The latest events that the actor could undo, newest first."""
    game.require(Role.GM)
    return game.log.page(EventFilter(logs=(LEDGER,)), limit, shown=lambda each: not why_not(game, each))[0]


def _allowed_undo(game: Game, event: Event) -> Undo:
    if event.kind == "roll":
        raise Refusal("A roll cannot be undone.", field="receipt")
    if event.kind == "undo":
        raise Refusal("An undo cannot be undone. Do the thing again instead.", field="receipt")
    instead = " Correct a sheet with “heal”, “hurt” or “adjust” instead." if event.changes else ""
    how = kind_of(event).undo
    if how is None:
        raise Refusal(f"That kind of event cannot be undone.{instead}", field="receipt")
    affected = _affected(effect_of(event, game.rules))
    if not affected:
        nothing = "hurt and healed nobody" if how.effect else "changed no character"
        raise Refusal(f"That {nothing}, so there is nothing to undo.{instead}", field="receipt")
    if earlier := undone_by(game, event.receipt):
        raise Refusal(f"That has already been undone, under receipt {earlier}.", field="receipt")
    if game.actor.avatar and not game.settings.staff_favour_self and how.favours != "nobody":
        gainers = affected[:1] if how.favours == "the first" else affected
        if not set(gainers).isdisjoint(game.me.characters):
            raise Forbidden("Undoing that could favour your own character. Ask another GM.")
    return how


def _affected(event: Event) -> list[str]:
    changed = {each.character for each in event.changes} | {each.character for each in event.edits}
    return [each for each in event.characters if each in changed]


def _status_changes(event: Event, *, before: str = "", after: str = "") -> set[str]:
    """The characters that the event took from one status, or to one."""
    edits = (each for each in event.edits if (each.part, each.key) == (IDENTITY, "status"))
    return {each.character for each in edits if each.before == before or each.after == after}


def _reverse(game: Game, sheet: Sheet, event: Event, how: Undo) -> str:
    fatal = sheet.id in _status_changes(event, after="dead")
    if how.harm and sheet.character.status != "active" and not fatal:
        raise Refusal(f"{sheet.name} is {sheet.states()[0]} now, so this cannot be undone.")
    said = reverse(sheet, event, game.moment, harm=how.harm)
    if not said and (states := sheet.states()):
        said = [f"is {listed(states)}"]
    if fatal and not own_characters.hand_back(game, sheet):
        said.append("its player can switch back")
    said += [remark for hook in hooks.undo_remarks for remark in hook(game, sheet, event)]
    return f"{sheet.name} {', '.join(said) or 'is as before'}"
