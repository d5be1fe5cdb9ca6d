"""Undoing an event: once, whole or not at all, as a new event. The record itself is never rewritten."""

from hudserver.errors import Forbidden, Refusal
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services.actor import Role
from hudserver.services.combat.fair_play import require_neutral
from hudserver.services.combat.scenes import scene_of
from hudserver.services.differences import IDENTITY, snapshot
from hudserver.services.game import Game
from hudserver.services.records import history
from hudserver.services.records.history import UNDONE
from hudserver.services.records.history import undone_by as undone_by
from hudserver.services.refereeing import allowances
from hudserver.services.refereeing.awards import names_of
from hudserver.services.refereeing.effects import ROLLED, effect_of
from hudserver.services.refereeing.reversal import reverse
from hudserver.store.events import LEDGER, Event
from hudserver.store.log import EventFilter
from hudserver.text import aside, checked

UNDO = Phrase("undo", "{giver} undoes {what} {receipt}{reason}: {outcome}")

# The kinds whose whole effect lies in characters, each with its name in a sentence.
UNDOABLE = {
    "award": "award",
    "give": "gift",
    "mission": "mission claim",
    "purchase": "purchase",
    "transfer": "transfer",
    "grant": "grant",
    "confiscation": "confiscation",
    "adjust": "adjustment",
    "damage": "damage",
    "attack": "the damage of attack",
    "fight": "the damage of",
    "heal": "healing",
    "recover": "the healing of recovery",
    "surgery": "the outcome of surgery",
    "ability": "the effect of ability",
    "use": "item use",
    "revive": "revival",
    "shift": "shift",
}
_HARM = ("damage", "heal", "use", "revive", "shift", *ROLLED)
# Undoing one of these only takes away, so it favours nobody whom it touches.
_WINDFALLS = ("award", "mission", "grant", "heal", "recover", "revive")
_MOST_DETAILED = 3


def undo(game: Game, receipt: str, reason: str = "") -> Event:
    game.require(Role.GM)
    event, reason = history.find(game, receipt), checked(reason, "reason", required=False)
    if obstacle := _obstacle(game, event):
        raise obstacle
    effect = effect_of(event, game.rules)
    sheets = [game.sheet(each) for each in _affected(effect)]
    living = [sheet for sheet in sheets if sheet.character.status != "dead"]
    for sheet in sheets:
        if (event.kind, event.actor) != ("award", game.actor.avatar):
            require_neutral(game, sheet)
    outcomes = [_reverse(game, sheet, effect) for sheet in sheets]
    outcome = "; ".join(outcomes) if len(sheets) <= _MOST_DETAILED else f"taken back from {names_of(sheets)}"
    allowances.refund(game, event)
    words = {"giver": game.actor_name, "what": UNDOABLE[event.kind], "receipt": event.receipt}
    done = game.record(
        "undo",
        game.rules.say(UNDO, **words, reason=aside(reason), outcome=outcome),
        about=sheets,
        visibility=event.visibility,
        reason=reason,
        facts={"undoes": event.receipt},
    )
    # Only recording runs the rules that follow from the new numbers. A refusal still keeps nothing.
    if killed := [sheet for sheet in living if sheet.character.status == "dead"]:
        raise Refusal(f"Undoing this would kill {names_of(killed)}, who has been hurt since.")
    game.tx.put(UNDONE, event.receipt, done.receipt)
    return done


def why_not(game: Game, event: Event) -> str | None:
    """What rules an undo out, short of opening the sheets: `undo` may still refuse for their state."""
    if game.role < Role.GM:
        return "Only a GM can undo."
    obstacle = _obstacle(game, event)
    return str(obstacle) if obstacle else None


def recent(game: Game, limit: int) -> list[Event]:
    """The latest events that the actor could undo, newest first."""
    game.require(Role.GM)
    return game.log.page(EventFilter(logs=(LEDGER,)), limit, shown=lambda each: not why_not(game, each))[0]


def _obstacle(game: Game, event: Event) -> Refusal | None:
    if event.kind == "roll":
        return Refusal("A roll cannot be undone.", field="receipt")
    if event.kind == "undo":
        return Refusal("An undo cannot be undone. Do the thing again instead.", field="receipt")
    instead = " Correct a sheet with “heal”, “hurt” or “adjust” instead." if event.changes else ""
    if event.kind not in UNDOABLE:
        return Refusal(f"That kind of event cannot be undone.{instead}", field="receipt")
    affected = _affected(effect_of(event, game.rules))
    if not affected:
        nothing = "hurt and healed nobody" if event.kind in ROLLED else "changed no character"
        return Refusal(f"That {nothing}, so there is nothing to undo.{instead}", field="receipt")
    if earlier := undone_by(game, event.receipt):
        return Refusal(f"That has already been undone, under receipt {earlier}.", field="receipt")
    if game.actor.avatar and not game.settings.staff_favour_self and event.kind not in _WINDFALLS:
        # Of those in a gift, only the giver, who comes first, gets anything back.
        gainers = affected[:1] if event.kind == "give" else affected
        if not set(gainers).isdisjoint(game.me.characters):
            return Forbidden("Undoing that could favour your own character. Ask another GM.")
    return None


def _affected(event: Event) -> list[str]:
    changed = {each.character for each in event.changes} | {each.character for each in event.edits}
    return [each for each in event.characters if each in changed]


def _reverse(game: Game, sheet: Sheet, event: Event) -> str:
    harm, status = event.kind in _HARM, sheet.character.status
    fatal = any(
        (each.character, each.part, each.key, each.after) == (sheet.id, IDENTITY, "status", "dead")
        for each in event.edits
    )
    if harm and status != "active" and not fatal:
        raise Refusal(f"{sheet.name} is {sheet.states()[0]} now, so this cannot be undone.")
    before = snapshot(sheet.character)
    said = reverse(sheet, event, game.moment, harm=harm)
    if event.kind == "surgery" and snapshot(sheet.character) == before:
        raise Refusal(f"{sheet.name}'s wounds have changed since. Undo what came later first.")
    if not said and (states := sheet.states()):
        said = [f"is {listed(states)}"]
    if fatal and sheet.avatar:
        owner = game.avatar(sheet.avatar)
        playing = game.sheet_of(owner.key)
        if playing is None or playing.character.status in ("dead", "retired"):
            owner.active = sheet.id
        elif playing.id != sheet.id:
            said.append("its player can switch back")
    scene = scene_of(game, sheet) if harm else None
    fighter = scene.fight.fighters.get(sheet.id) if scene and scene.fight else None
    if fighter and fighter.out:
        said.append("still out of this fight")
    elif fighter is None and event.kind in ("attack", "fight"):
        said.append("but the fight's result stands")
    return f"{sheet.name} {', '.join(said) or 'is as before'}"
