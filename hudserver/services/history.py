"""Looking events up, for those who may see them."""

from collections.abc import Sequence
from dataclasses import dataclass

from hudserver.errors import NotFound
from hudserver.services import blocks, personal_data
from hudserver.services.actor import Role
from hudserver.services.codes import as_issued
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter

NEARBY_SECONDS = 300
_LONGEST_RECEIPT = 12

# By an event's receipt: the receipt of the event that undid it.
UNDONE = personal_data.impersonal(Kind("undone", str))


@dataclass(frozen=True)
class Verified:
    event: Event
    actor_name: str
    # Counts the event itself if it is one. Shows up a player who rolls until they like the result.
    public_rolls_nearby: int
    undone_by: str | None = None


def may_see(game: Game, event: Event) -> bool:
    if event.visibility == "public" or game.role >= Role.GM:
        return True
    if game.actor.avatar is None:
        return False
    if event.actor == game.actor.avatar:
        return True
    return event.visibility == "private" and not set(event.characters).isdisjoint(game.me.characters)


def find(game: Game, receipt: str) -> Event:
    """A hidden event gets the same answer as a missing one."""
    receipt = as_issued(receipt)
    plausible = receipt.isascii() and receipt.isalnum() and len(receipt) <= _LONGEST_RECEIPT
    event = game.log.find(receipt) if plausible else None
    if event is None or not may_see(game, event):
        raise NotFound(
            "Nothing that you can see was recorded under that receipt. "
            f"Rolls are kept for {game.settings.roll_days} days.",
            field="receipt",
        )
    return event


def undone_by(game: Game, receipt: str) -> str | None:
    return game.tx.get(UNDONE, as_issued(receipt))


def undoings(game: Game, among: Sequence[Event]) -> dict[str, str]:
    """`undone_by` for many events at once, by receipt. Those that still stand are left out."""
    return game.tx.browse_by_id(UNDONE, [event.receipt for event in among])


def verify(game: Game, receipt: str) -> Verified:
    event = find(game, receipt)
    undone = undone_by(game, event.receipt)
    if event.actor is None:
        return Verified(event, "", 0, undone)
    rolls = game.log.public_rolls(event.actor, event.time - NEARBY_SECONDS, event.time + NEARBY_SECONDS)
    return Verified(event, game.avatar(event.actor).label, rolls, undone)


def events(
    game: Game, wanted: EventFilter, limit: int, before: int = NEWEST, *, screened: bool = False
) -> tuple[list[Event], int | None]:
    """Staff may list anything; a player, their own actions and their own characters' events.

    A `screened` list is the reader's own history, and so honours their blocks.
    """
    avatar = game.actor.avatar
    if not (avatar and (wanted.actor == avatar or wanted.character in game.me.characters)):
        game.require(Role.GM)
    if not screened:
        return game.log.page(wanted, limit, before, lambda event: may_see(game, event))
    found, older = game.log.page(
        wanted, limit, before, lambda event: may_see(game, event) and bool(blocks.as_shown(game, event))
    )
    return [shown for event in found if (shown := blocks.as_shown(game, event))], older


def recent(game: Game, limit: int) -> list[Event]:
    """What the acting avatar has lately done, and what has happened to the character that it plays."""
    found = events(game, EventFilter(actor=game.me.key), limit)[0]
    if game.me.active:
        found = events(game, EventFilter(character=game.me.active), limit, screened=True)[0] + found
    unique = {event.receipt: event for event in found}
    return sorted(unique.values(), key=lambda event: -event.time)[:limit]


def receipt_url(game: Game, event: Event) -> str:
    return f"{game.public_url}/c/{game.community.id}/r/{event.receipt}"
