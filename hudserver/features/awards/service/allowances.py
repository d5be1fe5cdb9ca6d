"""The caps on what a GM makes from nothing: for one character at once, and in all on one day.

They bind avatars. The operator and API tokens have none.
"""

from typing import Any

import msgspec

from hudserver.errors import Refusal
from hudserver.features.awards.rules import Awards
from hudserver.services import hooks, personal_data
from hudserver.services.calendar import day_end
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import duration

_FACT = "allowance"


class _Day(msgspec.Struct):
    ends: int
    used: int = 0


# By the GM's avatar. Kept even with no cap, so that a cap set at noon counts the morning's awards.
ALLOWANCE = personal_data.owned(Kind("allowance", _Day), "avatar", exported_as=None)


def is_capped(game: Game, key: str) -> bool:
    rule = game.rules.find(Awards)
    return rule is not None and key in (rule.balance, rule.pool)


@hooks.before_uncounted_gift
def require_uncapped(game: Game, key: str) -> None:
    """Refuses to give a capped balance in a way that is not counted against the GM's allowance."""
    if is_capped(game, key) and most_each(game, 1) is not None:
        raise Refusal(f"Awards of {_label(game)} are capped here, so give it with “award” or “adjust”.")


def left(game: Game, gm: str | None) -> int | None:
    """What a GM can still award today, or None where there is no limit."""
    cap = game.settings.daily_award_cap
    return max(0, cap - _today(game, gm).used) if cap and gm else None


def most_each(game: Game, recipients: int) -> int | None:
    """The largest award that the actor can now make to each of so many."""
    today = left(game, game.actor.avatar)
    limits = [] if today is None else [today // max(1, recipients)]
    if game.actor.avatar and game.settings.award_cap:
        limits.append(game.settings.award_cap)
    return min(limits, default=None)


def require_within_cap(game: Game, each: int, field: str = "amount") -> None:
    if game.actor.avatar and 0 < (cap := game.settings.award_cap) < each:
        message = f"A GM can give a character at most {cap:,} {_label(game)} at once, and this is {each:,}."
        raise Refusal(message, field=field)


def spend(game: Game, each: int, recipients: int = 1) -> dict[str, Any]:
    """Charges the actor, and gives the facts for the event, by which an undo finds what to return."""
    require_within_cap(game, each)
    gm, total = game.actor.avatar, each * recipients
    if (remaining := left(game, gm)) is not None and total > remaining:
        raise Refusal(
            f"You have {remaining:,} of your daily {game.settings.daily_award_cap:,} {_label(game)} left, "
            f"and this takes {total:,}. It starts again in {wait(game)}.",
            field="amount",
        )
    return charge(game, gm, total)


@hooks.on_staff_gift
def _spend_if_capped(game: Game, key: str, amount: int) -> dict[str, Any]:
    return spend(game, amount) if is_capped(game, key) else {}


def charge(game: Game, gm: str | None, total: int) -> dict[str, Any]:
    """`spend` without its checks."""
    if gm is None or not total:
        return {}
    day = game.tx.put(ALLOWANCE, gm, _today(game, gm))
    day.used += total
    return {_FACT: {"gm": gm, "day_ends": day.ends, "amount": total}}


@hooks.on_undo
def refund(game: Game, event: Event) -> None:
    """Only to the day that was charged, or old awards could be undone to swell today's allowance."""
    charged = event.facts.get(_FACT)
    if charged and (day := game.tx.get(ALLOWANCE, charged["gm"])) and day.ends == charged["day_ends"]:
        day.used -= charged["amount"]


def wait(game: Game) -> str:
    return duration(game.moment.calendar.next_day(game.now) - game.now)


def _today(game: Game, gm: str) -> _Day:
    day, calendar = game.tx.get(ALLOWANCE, gm), game.moment.calendar
    ends = calendar.next_day(game.now)
    # A day that ends later than tomorrow began while the clock was wrong.
    current = day and game.now < day_end(calendar, day.ends) <= calendar.next_day(ends)
    return day if day and current else _Day(ends)


def _label(game: Game) -> str:
    return game.rules.label(game.rules.need(Awards).balance)
