"""Cooldowns, weekly caps and stock, all worked out from stored times."""

import msgspec

from hudserver.errors import Refusal
from hudserver.features.objects.rules.settings import Behaviour
from hudserver.features.objects.service.documents import WorldObject
from hudserver.services import personal_data
from hudserver.services.calendar import is_ahead, is_running, week_end
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.text import counted, duration, quoted


class Record(msgspec.Struct, omit_defaults=True):
    """One avatar's dealings with one object. `passes` are those of the week that ends at `week_ends`."""

    ready_at: int = 0
    passes: int = 0
    week_ends: int = 0
    # When the wait until `ready_at` began.
    waits_since: int = 0


# By avatar and then by object, so that switching characters does not end a wait.
RECORDS = personal_data.owned(Kind("object_uses", dict[str, Record]), "avatar", exported_as="object_uses")


def _has_refilled(behaviour: Behaviour, since: int, now: int) -> bool:
    return bool(behaviour.restock) and (now >= since + behaviour.restock or is_ahead(now, since))


def _is_waiting(game: Game, record: Record) -> bool:
    return game.now < record.ready_at and not is_ahead(game.now, record.waits_since)


def _is_this_weeks(game: Game, record: Record) -> bool:
    return is_running(game.now, week_end(game.moment.calendar, record.week_ends), days=7)


def stock_left(thing: WorldObject, behaviour: Behaviour, now: int) -> int | None:
    if not behaviour.stock:
        return None
    refilled = _has_refilled(behaviour, thing.taken_since, now)
    return behaviour.stock if refilled else max(0, behaviour.stock - thing.taken)


def is_own_restock(game: Game, thing: WorldObject, behaviour: Behaviour) -> bool:
    """Whether the stock is there because the actor put it there, and would not have come back by itself yet."""
    refilled = _has_refilled(behaviour, thing.restocked_at, game.now)
    return bool(behaviour.stock and thing.restocked_by == game.me.key and not refilled)


def require_ready(game: Game, thing: WorldObject, behaviour: Behaviour, avatar: str) -> None:
    record, name = (game.tx.get(RECORDS, avatar) or {}).get(thing.id, Record()), quoted(thing.name)
    if behaviour.weekly and record.passes >= behaviour.weekly and _is_this_weeks(game, record):
        week_ends = week_end(game.moment.calendar, record.week_ends)
        raise Refusal(
            f"You have used {name} {counted(record.passes, 'time')} this week, which is its limit. "
            f"The new week starts in {duration(week_ends - game.now)}."
        )
    if _is_waiting(game, record):
        raise Refusal(f"You can try {name} again in {duration(record.ready_at - game.now)}.")
    if stock_left(thing, behaviour, game.now) == 0:
        wait = duration(thing.taken_since + behaviour.restock - game.now)
        raise Refusal(f"{name} has nothing left." + (f" It fills up in {wait}." if behaviour.restock else ""))


def count_use(
    game: Game, thing: WorldObject, behaviour: Behaviour, avatar: str, *, counts: bool, wait: int
) -> dict[str, int]:
    """Gives facts for the event, which `give_back` reads. `counts` is toward the weekly cap and the stock."""
    now, calendar, facts = game.now, game.moment.calendar, {}
    earlier = game.tx.get(RECORDS, avatar) or {}
    records = {
        key: each for key, each in earlier.items() if _is_waiting(game, each) or _is_this_weeks(game, each)
    }
    record = records.get(thing.id, Record())
    record.waits_since, record.ready_at = (now, now + wait) if wait else (0, 0)
    if counts and behaviour.weekly:
        if not _is_this_weeks(game, record):
            record.passes, record.week_ends = 0, calendar.next_week(now)
        record.passes += 1
        facts["week_ends"] = record.week_ends
    if counts and (left := stock_left(thing, behaviour, now)) is not None:
        if left == behaviour.stock:
            thing.taken, thing.taken_since = 0, now
        thing.taken += 1
        facts["stock_since"] = thing.taken_since
    if record != Record():
        records[thing.id] = record
    if records:
        game.tx.put(RECORDS, avatar, records)
    else:
        game.tx.delete(RECORDS, avatar)
    return facts


def give_back(game: Game, thing: WorldObject, avatar: str, facts: dict[str, int]) -> None:
    """Returns a use to the stock and to the weekly cap, unless they have started afresh. A cooldown stands."""
    if thing.taken and facts.get("stock_since") == thing.taken_since:
        thing.taken -= 1
    record = (game.tx.get(RECORDS, avatar) or {}).get(thing.id)
    if record and record.passes and facts.get("week_ends") == record.week_ends:
        record.passes -= 1
