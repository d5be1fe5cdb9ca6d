"""A staff power used on many characters at once. It is one event, which is undone whole or not at all."""

from collections.abc import Iterator, Sequence

from hudserver.errors import Refusal
from hudserver.rules.sheet import Sheet
from hudserver.services.documents import AVATAR, CHARACTER, EVERY_AVATAR
from hudserver.services.game import Game
from hudserver.store.events import Event

LARGEST_GROUP = 2000
# Up to this many, a result has a sentence for each character.
MOST_DETAILED = 3
_BATCH = 500


def recipients(sheets: Sequence[Sheet]) -> list[Sheet]:
    """Each of them once. Refuses an empty group, and one that is too large."""
    distinct = list({sheet.id: sheet for sheet in sheets}.values())
    if not distinct:
        raise Refusal("There is nobody with a character to receive it.")
    require_size(len(distinct))
    return distinct


def require_size(size: int) -> None:
    if size > LARGEST_GROUP:
        raise Refusal(
            f"One command can reach at most {LARGEST_GROUP:,} characters, and that is more. "
            "Name a smaller group, such as a faction."
        )


def everyone(game: Game) -> Iterator[str]:
    """The id of the character that each avatar is playing, where that one is in play."""
    for keys in game.tx.member_pages(EVERY_AVATAR, size=_BATCH):
        avatars = [each for each in game.tx.browse(AVATAR, keys) if not each.suspended(game.now)]
        playing = game.tx.browse(CHARACTER, [each.active for each in avatars if each.active])
        yield from (each.id for each in playing if each.status == "active")


def record_for_each(game: Game, kind: str, lines: Sequence[tuple[Sheet, str]], summary: str) -> Event:
    """For results that differ by character. Past a few, chat gets the summary and each player their own line."""
    sheets = [sheet for sheet, _ in lines]
    if len(lines) <= MOST_DETAILED:
        return game.record(kind, ". ".join(line for _, line in lines), about=sheets)
    event = game.record(kind, summary, about=sheets)
    for sheet, line in lines:
        game.notify(sheet.avatar, line, receipt=event.receipt)
    return event
