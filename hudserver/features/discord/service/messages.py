"""Reading the log onwards from the cursor, and packing what is to be posted into a message."""

from dataclasses import dataclass

from hudserver.features.discord.rules import markup
from hudserver.features.discord.service import kinds
from hudserver.features.discord.service.webhook import Webhook
from hudserver.services.game import Game
from hudserver.store.events import LEDGER, ROLLS

_WITHHELD = "Discord refused the text of this event. Look it up by its receipt."


@dataclass(frozen=True)
class Item:
    sequence: int
    time: int
    heading: str
    text: str
    receipt: str


@dataclass(frozen=True)
class Message:
    """`cursor` is where the webhook stands once it has been posted. With no content, there is nothing to post."""

    content: str
    cursor: int
    is_test: bool = False


def waiting(game: Game, webhook: Webhook) -> tuple[list[Item], int]:
    """What is to be posted from the next stretch of the log, and the sequence at which that stretch ends."""
    logs = (LEDGER, ROLLS) if kinds.ROLLS in webhook.kinds else (LEDGER,)
    events, reached = game.log.following(webhook.cursor, logs)
    items = []
    for sequence, event in events:
        picked = [name for name, since in webhook.kinds.items() if since < sequence]
        if words := kinds.wording(game, event, picked):
            items.append(Item(sequence, event.time, *words, event.receipt))
    return items, reached


def next_message(game: Game, webhook: Webhook) -> Message:
    """As many events as fit. After a rejection it holds only the first, and after two only its receipt."""
    if webhook.test_asked:
        text = f"This channel is connected to the community {game.community.id}."
        return Message(f"**Test** {markup.plain(text)}", webhook.cursor, is_test=True)
    items, reached = waiting(game, webhook)
    lines: list[str] = []
    for item in items:
        line = markup.line(item.heading, _WITHHELD if webhook.rejections > 1 else item.text, item.receipt)
        if lines and (webhook.rejections or markup.length("\n".join([*lines, line])) > markup.MESSAGE_LENGTH):
            return Message("\n".join(lines), item.sequence - 1)
        lines.append(line)
    return Message("\n".join(lines), reached)
