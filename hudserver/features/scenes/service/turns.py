"""Whose turn it is, and what follows an action. Every game's fights run through here."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from hudserver.errors import Refusal
from hudserver.features.scenes.rules import turns
from hudserver.features.scenes.rules.fights import BURST, UNWILLING, Arena, Fight, Fighter, FightRules
from hudserver.features.scenes.service import rewards
from hudserver.features.scenes.service.company import has_accepted
from hudserver.features.scenes.service.scenes import (
    MOST_MEMBERS,
    Scene,
    in_fight,
    need_scene,
    scene_of,
    side_name,
)
from hudserver.loader import Hook
from hudserver.rules.actions import Action
from hudserver.rules.names import listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase
from hudserver.services import hooks, personal_data
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import FIGHT_REVISION
from hudserver.services.event_kinds import Undo, event_kind, kind_of
from hudserver.services.game import Game
from hudserver.services.rulebooks import rules_for
from hudserver.store.documents import Kind
from hudserver.store.events import Change, Event

BEGINS = Phrase("fight_begins", "A fight begins: {sides}")
BURSTS_IN = Phrase("fight_bursts_in", "{name} bursts into the fight")
TAKEN_OUT = Phrase("fight_taken_out", "{name} is taken out of the fight")
EVERYONE_ELSE = "the others"


# Takes a turn that no player will take, when someone asks after a fight. Gives its events, if it took one.
on_waiting = Hook[Callable[[Game, Scene], list[Event]]]("service")


# By an NPC's id, while it takes its turns by itself.
NPC_AUTOMATIC = personal_data.impersonal(Kind("npc_automatic", bool))


def arena_of(game: Game, scene: Scene) -> Arena:
    """The scene's fight, under the rules that it began with."""
    if scene.fight is None:
        raise Refusal("No fight is running in this scene.")
    begun_under = game.tx.get(FIGHT_REVISION, scene.id)
    rules = rules_for(game.tx, begun_under, game.settings) if begun_under else game.rules
    return Arena(scene.fight, rules, {each: game.sheet(each) for each in scene.fight.fighters}, game.moment)


def require_fighting(game: Game, sheet: Sheet) -> tuple[Scene, Arena]:
    game.require_control(sheet)
    scene = scene_of(game, sheet)
    if scene is None or not in_fight(game, sheet):
        raise not_fighting(sheet, scene)
    return scene, arena_of(game, scene)


def not_fighting(sheet: Sheet, scene: Scene | None = None) -> Refusal:
    """Says how to start a fight, unless the scene already has one."""
    mechanic = sheet.rules.find(FightRules)
    hint = f" {mechanic.how_to_start}" if mechanic and not (scene and scene.fight) else ""
    return Refusal(f"{sheet.name} is not in a fight.{hint}")


def require_turn(game: Game, sheet: Sheet) -> Arena:
    """Call this before an action's first die, and `spend_action` once the action is recorded."""
    _, arena = require_fighting(game, sheet)
    if sheet.id not in arena.fight.up:
        raise Refusal(f"It is not {sheet.name}'s turn. {waiting_for(arena)}")
    return arena


def waiting_for(arena: Arena) -> str:
    names = [arena.sheets[each].name for each in arena.fight.up]
    return f"Waiting for {listed(names)}." if names else "Choose Turn to go on."


def turn_state(game: Game, sheet: Sheet) -> str:
    """Changes with each turn and each of this fighter's actions, so that a menu can be tied to one."""
    scene = scene_of(game, sheet)
    fight = scene.fight if scene else None
    return f"{fight.id}-{fight.turn}-{fight.up.get(sheet.id, 0)}" if fight else "none"


def spend_action(game: Game, sheet: Sheet) -> list[Event]:
    """Uses an action and moves the fight on. Does nothing outside a fight, and refuses out of turn.

    Record the action first, or the next event would take its changes. Announce the events that this gives.
    """
    scene = scene_of(game, sheet)
    fight = scene.fight if scene else None
    # One who is up may have been felled by the action itself, which still has to end the turn.
    if fight is None or sheet.id not in fight.up:
        if in_fight(game, sheet):
            require_turn(game, sheet)
        return []
    fight.up[sheet.id] -= 1
    fight.waiting_since = game.now
    fighter = fight.fighters[sheet.id]
    fighter.turn_up()
    fighter.wants_truce = False
    return move_on(game, need_scene(game, sheet), acted=sheet)


def settle(game: Game, scene: Scene | None) -> list[Event]:
    """Catches a fight up with what happened outside it, such as a fighter's death.

    This can roll a new round, so whatever it gives must be announced and kept: refuse nothing afterwards.
    """
    if scene is None or scene.fight is None or not turns.is_unsettled(arena_of(game, scene)):
        return []
    return move_on(game, scene)


def catch_up(game: Game, scene: Scene) -> list[Event]:
    """`settle`, or else a turn that is waiting to be taken by itself."""
    return settle(game, scene) or [event for take in on_waiting for event in take(game, scene)]


@hooks.before_commit
def settle_touched(game: Game) -> list[Event]:
    """`settle` for the fight of everyone whom this action has changed, whatever the command was."""
    changed = [each for event in game.tx.events if event.changes or event.edits for each in event.characters]
    sheets = [game.sheet(each) for each in dict.fromkeys(changed)]
    events = [event for sheet in sheets for event in settle(game, scene_of(game, sheet))]
    mechanic = game.rules.find(FightRules)
    if mechanic and mechanic.has_outbreaks:
        # One who was running amok alone may just have been given company.
        for event in [event for event in game.tx.events if event.kind == "scene" and event.characters]:
            if scene := scene_of(game, game.sheet(event.characters[0])):
                sheets += map(game.sheet, scene.members)
        for sheet in sheets:
            events += _break_out(game, mechanic, sheet)
    return events


def _break_out(game: Game, mechanic: FightRules, sheet: Sheet) -> list[Event]:
    """Sets one who runs amok on those in the scene who accepted that risk, or on a fight between such people."""
    scene = scene_of(game, sheet) if mechanic.runs_amok(sheet) and not sheet.barred(Action.FIGHT) else None
    if scene is None:
        return []
    side = side_name(game, scene, sheet)
    if fight := scene.fight:
        if sheet.id in fight.fighters or len(fight.fighters) >= MOST_MEMBERS:
            return []
        arena = arena_of(game, scene)
        if mechanic.bars_move(arena, sheet, BURST) or not all(
            has_accepted(game, scene, each, sheet) for each in arena.standing() if each.id in scene.members
        ):
            return []
        taken = {each.side for each in fight.fighters.values()}
        fight.fighters[sheet.id] = Fighter(f"{side} alone" if side in taken else side)
        return move_on(game, scene, [sheet.rules.say(BURSTS_IN, name=sheet.name)])
    others = [
        each.id
        for each in map(game.sheet, scene.members)
        if each is not sheet and mechanic.can_be_set_upon(each) and has_accepted(game, scene, each, sheet)
    ]
    if not others:
        return []
    unwilling = [each for each in others if game.sheet(each).avatar]
    sides = dict.fromkeys(others, "the rest" if side == EVERYONE_ELSE else EVERYONE_ELSE)
    return begin(game, scene, {sheet.id: side} | sides, mechanic.outbreak_kind(), {UNWILLING: unwilling})


def begin(
    game: Game,
    scene: Scene,
    sides: Mapping[str, str],
    kind: str = "fight",
    state: dict[str, Any] | None = None,
) -> list[Event]:
    """Starts a fight among members, given as {character id: side}. The caller sees to their consent."""
    if scene.fight:
        raise Refusal("A fight is already running in this scene.")
    scene.fight = Fight(new_id(), kind, {each: Fighter(side) for each, side in sides.items()}, state or {})
    scene.awaited = []
    for member in scene.members.values():
        member.side = None
    game.tx.put(FIGHT_REVISION, scene.id, game.community.revision)
    arena = arena_of(game, scene)
    teams = [
        listed(arena.sheets[each].name for each in sides if sides[each] == side)
        for side in scene.fight.sides()
    ]
    opening = arena.rules.say(BEGINS, sides=" against ".join(teams))
    return move_on(game, scene, [opening, *arena.mechanic.start(arena)])


def move_on(game: Game, scene: Scene, said: Iterable[str] = (), *, acted: Sheet | None = None) -> list[Event]:
    """Plays on to the next choice and prompts whoever has it. One event tells it all, after `said`."""
    arena = arena_of(game, scene)
    fight, turn = arena.fight, arena.fight.turn
    scene.last_used = game.now
    notes = [*said, *turns.move_on(arena)]
    if arena.mechanic.is_over(fight):
        return [end(game, scene, notes, cancelled=False)]
    events = [_record(game, scene, arena, notes, {})] if notes else []
    for each in fight.up:
        sheet = arena.sheets[each]
        if (fight.turn != turn or sheet is acted) and not is_automatic(game, sheet):
            prompt(game, sheet)
    return events


def prompt(game: Game, sheet: Sheet) -> None:
    """Tells the player of a fighter who is up."""
    least = Role.PLAYER if sheet.avatar else Role.GM
    game.notify(game.player_of(sheet), command=prompt_command(game, sheet), least=least, essential=True)


def prompt_command(game: Game, sheet: Sheet) -> str:
    """Shows a fighter's prompt, for as long as it is this turn."""
    return f"prompt {sheet.id} {turn_state(game, sheet)}"


def is_automatic(game: Game, sheet: Sheet) -> bool:
    """Whether it is an NPC that takes its turns by itself."""
    return sheet.avatar is None and bool(game.tx.get(NPC_AUTOMATIC, sheet.id))


def end(game: Game, scene: Scene, said: Iterable[str], *, cancelled: bool) -> Event:
    arena = arena_of(game, scene)
    paid_side = None if arena.fight.walkover else turns.winner_of(arena, cancelled=cancelled)
    arena = dataclasses.replace(arena, unpaid=rewards.withhold(game, arena, paid_side))
    winner, notes = turns.conclude(arena, cancelled=cancelled)
    facts = {"winner": winner, "cancelled": cancelled} | rewards.facts(arena, paid_side)
    scene.fight = None
    game.tx.delete(FIGHT_REVISION, scene.id)
    return _record(game, scene, arena, [*said, *notes], facts)


def _record(game: Game, scene: Scene, arena: Arena, notes: list[str], facts: dict[str, Any]) -> Event:
    present = [sheet for sheet in arena.sheets.values() if sheet.id in scene.members]
    facts = {"scene": scene.id, "round": arena.fight.round} | facts
    return game.record("fight", ". ".join(notes), about=present, facts=facts)


def blows_in(event: Event, rules: Ruleset) -> list[Change]:
    mechanic = rules.find(FightRules)
    pool = mechanic.blow_pool() if mechanic else None
    return [each for each in event.changes if each.field == pool and each.delta < 0]


def _only_blows(event: Event, rules: Ruleset) -> Event:
    """Keeps only the damage. A frenzy's blows share one event with the rest of the turn, which an undo leaves."""
    return replace(event, changes=blows_in(event, rules), edits=[])


event_kind(
    "fight",
    undo=Undo("the damage of", harm=True, effect=_only_blows),
    names_things=True,
    lists_characters=True,
    in_fights=True,
)


# A fact of an action that was no part of a fight.
WITHOUT_TURNS = "without_turns"


@hooks.undo_remarks
def _what_stands(game: Game, sheet: Sheet, event: Event) -> Iterator[str]:
    undo = kind_of(event).undo
    scene = scene_of(game, sheet) if undo and undo.harm else None
    fighter = scene.fight.fighters.get(sheet.id) if scene and scene.fight else None
    if fighter and fighter.out:
        yield "still out of this fight"
    elif fighter is None and event.kind in ("attack", "fight") and WITHOUT_TURNS not in event.facts:
        yield "but the fight's result stands"
