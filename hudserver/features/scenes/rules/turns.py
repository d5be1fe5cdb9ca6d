"""Moving a fight on: who falls, whose turn it is, new rounds and the end."""

from collections.abc import Iterator

from hudserver.features.scenes.rules.fights import DEFEATED, Arena, TurnRules, drops_out, turn_rules
from hudserver.rules.names import listed
from hudserver.rules.sheet import Sheet
from hudserver.rules.wording import Phrase

# A game can act for its fighters. Past this many turns at once, the fight waits to be looked at again.
MOST_TURNS_AT_ONCE = 50

FALLS = Phrase("fight_falls", "{name} is out of the fight")
WON = Phrase("fight_won", "The fight is over: {names} won")
DRAWN = Phrase("fight_drawn", "The fight is over, with no winner")


def is_unsettled(arena: Arena) -> bool:
    """Whether `move_on` has something to do. Rolls and changes nothing."""
    fight, mechanic = arena.fight, arena.mechanic
    fallen = any(drops_out(mechanic, fight, sheet) for sheet in arena.standing())
    stuck = not fight.up or any(_lost_turns(arena))
    return fallen or stuck or mechanic.is_over(fight) or mechanic.is_disturbed(arena)


def move_on(arena: Arena) -> Iterator[str]:
    """Plays on until someone has to choose or the fight is over, and says what happened."""
    fight = arena.fight
    yield from _end_spent_turns(arena)
    for _ in range(MOST_TURNS_AT_ONCE):
        if fight.up or arena.mechanic.is_over(fight):
            return
        yield from _begin_turn(arena)
        yield from _end_spent_turns(arena)


def winner_of(arena: Arena, *, cancelled: bool) -> str | None:
    sides = arena.fight.sides()
    return sides[0] if len(sides) == 1 and arena.mechanic.has_sides and not cancelled else None


def conclude(arena: Arena, *, cancelled: bool) -> tuple[str | None, list[str]]:
    """The side that won, if one did, and what there is to say."""
    fight, winner = arena.fight, winner_of(arena, cancelled=cancelled)
    names = [arena.sheets[each].name for each, fighter in fight.fighters.items() if fighter.side == winner]
    result = arena.rules.say(WON, names=listed(names)) if names else arena.rules.say(DRAWN)
    notes = [result, *arena.mechanic.finish(arena, None if fight.walkover else winner, cancelled)]
    return winner, notes + [note for sheet in arena.sheets.values() for note in _release(arena, sheet)]


def _lost_turns(arena: Arena) -> Iterator[tuple[TurnRules, Sheet]]:
    for rule in turn_rules(arena.rules):
        for each, actions in arena.fight.up.items():
            if actions > 0 and rule.takes_turn_from(arena, arena.sheets[each]):
                yield rule, arena.sheets[each]


def _release(arena: Arena, sheet: Sheet) -> Iterator[str]:
    """Does nothing for one who has been released already, and may be in another fight by now."""
    if sheet.character.fight == arena.fight.id:
        sheet.character.fight = None
        for rule in turn_rules(arena.rules):
            yield from rule.leaves_fight(sheet)


def _end_spent_turns(arena: Arena) -> Iterator[str]:
    fight = arena.fight
    for sheet in arena.standing():
        sheet.character.fight = fight.id
    for rule, sheet in _lost_turns(arena):
        yield from rule.take_turn(arena, sheet)
    yield from arena.mechanic.react(arena)
    for each in [each for each, actions in fight.up.items() if actions <= 0]:
        del fight.up[each]
        yield from arena.mechanic.end_turn(arena, arena.sheets[each])
        for rule in turn_rules(arena.rules):
            yield from rule.turn_ends(arena, arena.sheets[each])
    for sheet in arena.standing():
        if drops_out(arena.mechanic, fight, sheet):
            fight.fighters[sheet.id].out = DEFEATED
            yield arena.rules.say(FALLS, name=sheet.name)
    fight.up = {each: actions for each, actions in fight.up.items() if not fight.fighters[each].out}
    for each, fighter in fight.fighters.items():
        if fighter.out:
            yield from _release(arena, arena.sheets[each])


def _begin_turn(arena: Arena) -> Iterator[str]:
    fight, mechanic = arena.fight, arena.mechanic
    standing = set(fight.standing())
    fight.queue = [left for turn in fight.queue if (left := [each for each in turn if each in standing])]
    if not fight.queue:
        fight.round += 1
        order = mechanic.order(arena)
        # A copy, because a mechanic may keep the same lists in the fight's state.
        fight.queue = [list(turn) for turn in order.turns]
        if order.text:
            yield order.text
    acting = [arena.sheets[each] for each in fight.queue.pop(0) if each in standing]
    fight.turn += 1
    fight.up = {sheet.id: mechanic.actions(arena, sheet) for sheet in acting}
    fight.shared = len(acting) > 1
    fight.waiting_since, fight.safe_until, fight.extensions = arena.moment.now, 0, 0
    for sheet in acting:
        for rule in turn_rules(arena.rules):
            yield from rule.turn_begins(arena, sheet)
        yield from mechanic.start_turn(arena, sheet)
