"""Reports are kept with whoever made them, and are no events: the avatar reported may be a GM, who reads the log."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.services import asking, personal_data
from hudserver.services.access.roles import notify_staff
from hudserver.services.actor import Role
from hudserver.services.codes import new_id
from hudserver.services.documents import Avatar
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.redaction import ERASED, Redactor
from hudserver.store.documents import IndexEntry, Kind
from hudserver.store.events import Event
from hudserver.store.log import EventFilter
from hudserver.text import checked, duration, quoted

State = Literal["open", "closed"]

LENGTH = 600
MOST_IN_AN_HOUR = 3
# For one reporter. Past this, a new report takes the place of their oldest closed one.
MOST_KEPT = 20
MOST_OPEN = 10
MOST_SENT_LINES = 15
MOST_OTHER_LINES = 5
_HOUR_SECONDS = 3600
# Indexes. A member of the first is a report's id, a tab and its reporter. The second puts state and time in front.
_BY_ID, _BY_STATE = "reports", "reports_by_state"


class Line(msgspec.Struct):
    """Something that the reported avatar sent or did. An offer has no receipt."""

    time: int
    text: str
    receipt: str = ""


class Report(msgspec.Struct):
    """The evidence is a copy, oldest first, since offers and rolls expire. `closed` is a time, or 0."""

    id: str
    time: int
    reporter: str
    reporter_name: str
    avatar: str
    avatar_name: str
    reason: str
    evidence: list[Line]
    closed: int = 0
    closed_by: str = ""

    @property
    def state(self) -> State:
        return "closed" if self.closed else "open"

    @property
    def summary(self) -> str:
        return f"{self.reporter_name} reports {self.avatar_name}: {quoted(self.reason)}"


def _indexes(reports: list[Report]) -> Iterator[IndexEntry]:
    for each in reports:
        yield _BY_ID, f"{each.id}\t{each.reporter}"
        yield _BY_STATE, _place(each)


def _place(report: Report) -> str:
    """Open ones are listed oldest first, and closed ones with the latest first."""
    order = 10**11 - report.closed if report.closed else report.time
    return f"{report.state}\t{order:012}\t{report.id}\t{report.reporter}"


def _scrub(game: Game, reporter: str, redactor: Redactor) -> None:
    """Reports on the erased avatar go. Others stay, without its names."""
    kept = [each for each in _made_by(game, reporter) if each.avatar != redactor.traces.avatar]
    for report in kept:
        report.reason = redactor.text(report.reason, involved=False)
        report.closed_by = ERASED if report.closed_by in redactor.traces.names else report.closed_by
        for line in report.evidence:
            line.text = redactor.text(line.text, involved=False)
    if kept:
        game.tx.put(REPORTS, reporter, kept)
    else:
        game.tx.delete(REPORTS, reporter)


# By the reporter's key, oldest first.
REPORTS = personal_data.owned(
    Kind("reports", list[Report], indexes=_indexes), "avatar", exported_as="reports", scrub=_scrub
)


def require_room(game: Game, avatar: Avatar) -> None:
    if avatar.key == game.me.key:
        raise Refusal("You cannot report yourself.")
    earlier = _made_by(game, game.me.key)
    recent = [each.time for each in earlier if game.now - each.time < _HOUR_SECONDS]
    if len(recent) >= MOST_IN_AN_HOUR:
        wait = duration(recent[0] + _HOUR_SECONDS - game.now)
        raise Refusal(f"You can make {MOST_IN_AN_HOUR} reports in an hour. Try again in {wait}.")
    if sum(not each.closed for each in earlier) >= MOST_OPEN:
        raise Refusal(f"{MOST_OPEN} of your reports are waiting for the staff, which is the most.")


def make(game: Game, avatar: Avatar, reason: str) -> Report:
    require_room(game, avatar)
    me, reason = game.me, checked(reason, "reason", LENGTH)
    report = Report(
        new_id(), game.now, me.key, me.label, avatar.key, avatar.label, reason, _evidence(game, avatar)
    )
    kept = list(_made_by(game, me.key))
    if len(kept) >= MOST_KEPT:
        kept.remove(next(each for each in kept if each.closed))
    game.tx.put(REPORTS, me.key, [*kept, report])
    notify_staff(game, f"{report.summary}. See GM > Reports.", essential=True, but=avatar.key)
    return report


def any_open(game: Game) -> bool:
    return bool(game.tx.members(_BY_STATE, prefix="open\t", limit=1))


def any_made(game: Game) -> bool:
    return game.tx.count(_BY_ID) > 0


def listed(game: Game, state: State, after: str = "", limit: int = 50) -> tuple[list[Report], str | None]:
    """A page for staff, and the `after` of the next. Nobody is shown a report on themselves."""
    game.require(Role.GM)
    prefix = f"{state}\t"
    found: list[Report] = []
    after = after if after.startswith(prefix) else ""
    while len(found) <= limit and (members := game.tx.members(_BY_STATE, prefix=prefix, after=after)):
        held = game.tx.browse(REPORTS, list({each.rpartition("\t")[2] for each in members}))
        shown = {_place(each): each for made in held for each in made if each.avatar != game.actor.avatar}
        found += [shown[each] for each in members if each in shown]
        after = members[-1]
    return found[:limit], _place(found[limit - 1]) if len(found) > limit else None


def read(game: Game, report_id: str) -> Report:
    game.require(Role.GM)
    report_id = report_id.lower()
    for member in game.tx.members(_BY_ID, prefix=f"{report_id}\t", limit=1) if report_id.isalnum() else ():
        for report in _made_by(game, member.rpartition("\t")[2]):
            if report.id == report_id and report.avatar != game.actor.avatar:
                return report
    raise NotFound("There is no such report.", field="report")


def close(game: Game, report_id: str) -> Report:
    report = read(game, report_id)
    if report.closed:
        raise Refusal(f"{report.closed_by} has already closed that report.")
    report.closed, report.closed_by = game.now, game.actor_name
    game.notify(
        report.reporter, f"The staff have looked at your report on {report.avatar_name}, and closed it."
    )
    return report


def _made_by(game: Game, reporter: str) -> list[Report]:
    return game.tx.get(REPORTS, reporter) or []


def _evidence(game: Game, avatar: Avatar) -> list[Line]:
    """The last day's offers to the reporter and actions on their characters, and a few public results besides.

    It holds only what the reporter may see, because it is part of their export.
    """
    since = game.now - DAY_SECONDS

    def lines(character: str | None, most: int) -> list[Line]:
        wanted = EventFilter(character, actor=avatar.key, since=since)
        found, _ = game.log.page(wanted, most, shown=lambda event: _is_evidence(event, character))
        return [Line(each.time, each.text, each.receipt) for each in reversed(found)]

    sent = [Line(time, text) for time, text in asking.between(game, avatar.key, game.me.key).latest]
    sent += [line for character in game.me.characters for line in lines(character, MOST_SENT_LINES)]
    sent = sorted(sent, key=lambda each: each.time)[-MOST_SENT_LINES:]
    others = [each for each in lines(None, MOST_OTHER_LINES) if each not in sent]
    return sorted(sent + others, key=lambda each: each.time)


def _is_evidence(event: Event, character: str | None) -> bool:
    return event.visibility == "public" or (event.visibility == "private" and character is not None)
