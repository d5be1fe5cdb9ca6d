"""How a webhook is doing, for its page, the API and `doctor`. It holds nothing secret."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from hudserver import program
from hudserver.features.discord.service import messages, webhook
from hudserver.features.discord.service.sender import NO_ADDRESS
from hudserver.features.discord.service.webhook import ADDRESS, ONLY, Webhook
from hudserver.services import hooks
from hudserver.services.game import Game
from hudserver.store.log import time_of
from hudserver.text import ago, duration

# Something that has been due for this long shows that no process is posting.
LATE_SECONDS = 60

State = Literal["working", "retrying", "late", "stopped"]


@dataclass(frozen=True)
class Status:
    address: str | None
    kinds: list[str]
    state: State
    summary: str
    waiting_since: int | None
    last_sent: int | None
    test_waiting: bool
    test_sent: int | None


def show(game: Game) -> Status:
    stored, address = webhook.need(game), game.tx.get(ADDRESS, ONLY)
    oldest = _waiting_since(game, stored)
    state: State
    if stored.stopped or address is None:
        state, summary = (
            "stopped",
            f"Posting to Discord has stopped. {stored.problem if address else NO_ADDRESS}",
        )
    elif oldest and game.now - max(oldest, stored.not_before) > LATE_SECONDS:
        state = "late"
        summary = (
            f"A message for Discord has waited {duration(game.now - oldest)}, and nothing is posting it. "
            f"Posting needs `{program.public_command('serve')}` to be running; the demo posts nothing."
        )
    elif stored.problem:
        soon = f"in {duration(stored.not_before - game.now)}"
        when = soon if stored.not_before > game.now and not stored.claim else "now"
        state, summary = "retrying", f"{stored.problem} The messages are kept, and the next try is {when}."
    elif stored.last_sent:
        state, summary = "working", f"Discord last took a message {ago(game.now - stored.last_sent)}."
    else:
        state, summary = "working", "The Discord webhook is set. Nothing has been posted to it yet."
    return Status(
        address.shown if address else None,
        list(stored.kinds),
        state,
        summary,
        oldest,
        stored.last_sent or None,
        bool(stored.test_asked),
        stored.test_sent or None,
    )


def _waiting_since(game: Game, stored: Webhook) -> int | None:
    latest = game.log.latest()
    items, reached = messages.waiting(game, stored)
    # Only one stretch of the log is read. Where more lies beyond it, that may be waiting too.
    unread = min(time_of(reached), game.now) if reached < latest else 0
    return min(filter(None, [*(each.time for each in items), unread, stored.test_asked]), default=None)


@hooks.diagnoses
def _diagnose(game: Game) -> Iterator[tuple[Literal["ok", "note", "problem"], str, str]]:
    if not webhook.exists(game):
        return
    status, page = show(game), f"{game.public_url}/c/{game.community.id}/discord"
    match status.state:
        case "working":
            yield "ok", status.summary, ""
        case "retrying":
            yield (
                "note",
                status.summary,
                "If it lasts, check that this machine can reach discord.com on port 443.",
            )
        case "late":
            yield (
                "problem",
                status.summary,
                f"Start `{program.command('serve')}`. If it is running, read its log.",
            )
        case "stopped":
            yield (
                "problem",
                status.summary,
                f"Have an admin give a new address, or remove the webhook, at {page}",
            )
