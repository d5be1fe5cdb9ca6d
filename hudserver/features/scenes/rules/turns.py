"""Moving a fight on: who falls, whose turn it is, new rounds and the end."""

from collections.abc import Iterator

from hudserver.features.scenes.rules.fights import DEFEATED, Arena, drops_out
from hudserver.rules.names import listed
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
    return fallen or not fight.up or mechanic.is_over(fight) or mechanic.is_disturbed(arena)


def move_on(arena: Arena) -> Iterator[str]:
    """Plays on until someone has to choose or the fight is over, and says what happened."""
    fight = arena.fight
    yield from _end_spent_turns(arena)
    for _ in range(MOST_TURNS_AT_ONCE):
        if fight.up or arena.mechanic.is_over(fight):
            return
        yield from _begin_turn(arena)
        yield from _end_spent_turns(arena)


def conclude(arena: Arena, *, cancelled: bool) -> tuple[str | None, list[str]]:
    """The side that won, if one did, and what there is to say."""
    fight, sides = arena.fight, arena.fight.sides()
    winner = sides[0] if len(sides) == 1 and arena.mechanic.has_sides and not cancelled else None
    names = [arena.sheets[each].name for each, fighter in fight.fighters.items() if fighter.side == winner]
    result = arena.rules.say(WON, names=listed(names)) if names else arena.rules.say(DRAWN)
    return winner, [result, *arena.mechanic.finish(arena, None if fight.walkover else winner, cancelled)]


def _end_spent_turns(arena: Arena) -> Iterator[str]:
    fight = arena.fight
    yield from arena.mechanic.react(arena)
    for each in [each for each, actions in fight.up.items() if actions <= 0]:
        del fight.up[each]
        yield from arena.mechanic.end_turn(arena, arena.sheets[each])
    for sheet in arena.standing():
        if drops_out(arena.mechanic, fight, sheet):
            fight.fighters[sheet.id].out = DEFEATED
            yield arena.rules.say(FALLS, name=sheet.name)
    fight.up = {each: actions for each, actions in fight.up.items() if not fight.fighters[each].out}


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
        yield from mechanic.start_turn(arena, sheet)
