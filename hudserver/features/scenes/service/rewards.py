"""Who is left unpaid by a fight, so that two players cannot fight each other again and again for the reward."""

from typing import Any

import msgspec

from hudserver.features.scenes.rules.fights import Arena
from hudserver.rules.wording import Phrase
from hudserver.services.calendar import day_end, is_running
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.store.documents import Kind
from hudserver.text import counted

PAIR_PAID = Phrase(
    "fight_pair_paid", "{name} earns nothing, as a fight between the same players has paid today"
)
DAY_PAID = Phrase("fight_day_paid", "{name} earns nothing, as their player has been paid for {fights} today")


class _Day(msgspec.Struct):
    """`rivals` are those met in fights that paid anyone, and `paid` counts those among players that paid this one."""

    ends: int
    rivals: list[str] = []
    paid: int = 0


# By avatar, or by an NPC's id.
_DAY = Kind("fight_day", _Day, ttl_seconds=2 * DAY_SECONDS)


def withhold(game: Game, arena: Arena, winner: str | None) -> dict[str, str]:
    """Counts a fight that is ending. Gives, for each fighter who is not to be paid, a sentence that says why.

    A fighter is paid only if one of their opponents is new today, so every reward uses up a pair. The daily limit
    is there for rows of alts, so it leaves out fights against NPCs, which only a GM can bring in.
    """
    fighters, rewards = arena.fight.fighters, arena.mechanic.rewards(arena, winner)
    if not rewards:
        return {}
    party = {each: sheet.avatar or sheet.id for each, sheet in arena.sheets.items()}
    days = {each: _today(game, each) for each in party.values()}
    npcs = {each for each, sheet in arena.sheets.items() if sheet.avatar is None}
    unpaid = {}
    # The best paid come first, since an avatar can have had two characters in one fight.
    for each in sorted(fighters, key=lambda each: -rewards.get(each, 0)):
        day, name = days[party[each]], arena.sheets[each].name
        rivals = {party[other] for other in fighters if fighters[other].side != fighters[each].side}
        rivals.discard(party[each])
        if each in rewards:
            new = rivals.difference(day.rivals)
            if not new:
                unpaid[each] = arena.rules.say(PAIR_PAID, name=name)
            elif new.isdisjoint(npcs):
                if day.paid < arena.mechanic.most_paid_a_day():
                    day.paid += 1
                else:
                    unpaid[each] = arena.rules.say(DAY_PAID, name=name, fights=counted(day.paid, "fight"))
        day.rivals = sorted(rivals.union(day.rivals))
    if len(unpaid) < len(rewards):
        for key, day in days.items():
            game.tx.put(_DAY, key, day)
    return unpaid


def facts(arena: Arena, winner: str | None) -> dict[str, Any]:
    """Where fights pay, who fought whom and who lost a wager to whom, so that staff can be shown patterns."""
    if not arena.mechanic.most_paid_a_day():
        return {}
    sides: dict[str, list[str]] = {}
    for each, fighter in arena.fight.fighters.items():
        sides.setdefault(fighter.side, []).append(each)
    return {"sides": list(sides.values()), "stakes_lost": arena.mechanic.forfeits(arena, winner)}


def _today(game: Game, party: str) -> _Day:
    """A copy, which is saved only if it is put back."""
    day, calendar = game.tx.get(_DAY, party), game.moment.calendar
    if day and is_running(game.now, day_end(calendar, day.ends), days=1):
        return _Day(day.ends, day.rivals, day.paid)
    return _Day(calendar.next_day(game.now))
