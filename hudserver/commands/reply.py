"""A reply's lines, and fitting them into what a script can receive."""

from collections.abc import Collection, Sequence

from hudserver.commands.chat import defused
from hudserver.commands.message import Message
from hudserver.services.codes import new_id
from hudserver.services.earshot import Volume
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.text import one_line, shortened, wrapped

REPLY_BYTES = 2048
CHAT_BYTES = 1000  # the platforms allow 1,023, and the HUD may put a word in front
_ROOM_FOR_ENDING_BYTES = 32
_KEYS_PER_NUDGE = 25
# More keys than this cannot share a reply, so the acting HUD would have to ask for the rest.
_MOST_KEYS_IN_A_REPLY = 50
_MOST_NUDGED = 125

REMAINDER = Kind("remainder", list[str], ttl_seconds=900)


class Reply:
    """`parts` are lines, or a few lines that must arrive together. Text comes first, and a menu last."""

    def __init__(self, to: Message | None = None) -> None:
        self.to = to or Message("")
        self.volume: Volume = "say"
        # The results that it has the HUD say, by receipt.
        self.spoken: dict[str, str] = {}
        self.parts: list[str] = []
        self.menu = ""
        self.follow_ups: list[str] = []

    def line(self, verb: str, *arguments: object) -> None:
        self.parts.append(line(verb, *arguments))

    def say(self, text: str, receipt: str = "") -> None:
        self.spoken[receipt] = text
        self._chat(self.volume, text, receipt and f"#{receipt}")

    def tell(self, text: str, receipt: str = "", *, link: str = "") -> None:
        """`link` is the server's own, and the only way for an address to stay clickable."""
        self._chat("tell", text, link or (receipt and f"#{receipt}"))

    def refused(self, text: str) -> None:
        self.parts.append(f"refused\t{shortened(defused(text), CHAT_BYTES)}")

    def announce(self, event: Event) -> None:
        if event.visibility == "public":
            self.say(event.text, event.receipt)
        else:
            self.tell(event.text, event.receipt)

    def open_url(self, message: str, url: str) -> None:
        self.menu = f"{line('prompt', shortened(defused(message), 250))}\n{line('url', url)}"

    def then(self, command: str) -> None:
        """Has the HUD send this command next."""
        if command not in self.follow_ups:
            self.follow_ups.append(command)

    def nudge(self, avatars: Collection[str], near: Sequence[str]) -> None:
        """By key where it can, since “near” is a shout, at which every HUD within 100 metres syncs."""
        keys = sorted(avatars)
        if len(keys) > _MOST_KEYS_IN_A_REPLY:
            far = sorted(set(keys).difference(near))
            in_range = len(keys) - len(far)
            # The shout must save more lines than it wakes bystanders.
            if in_range > _MOST_KEYS_IN_A_REPLY and len(near) - in_range <= in_range // _KEYS_PER_NUDGE:
                keys = ["near", *far]
        if len(keys) > _MOST_NUDGED:
            # So many messages would be throttled. Those out of a shout's reach hear at their next sync.
            keys = ["near"]
        for start in range(0, len(keys), _KEYS_PER_NUDGE):
            self.line("nudge", *keys[start : start + _KEYS_PER_NUDGE])

    def body(self, game: Game) -> bytes:
        """What does not fit is stored, and the HUD is told to fetch it."""
        parts = [*self.parts, *filter(None, [self.menu]), *(line("more", each) for each in self.follow_ups)]
        room = REPLY_BYTES - _ROOM_FOR_ENDING_BYTES
        for position, part in enumerate(parts):
            room -= len(part.encode()) + 1
            if room < 0:
                token = new_id()
                game.tx.add(REMAINDER, f"{game.me.key}:{token}", parts[position:])
                parts[position:] = [line("more", f"more {token}")]
                break
        return ended(*parts)

    def _chat(self, verb: str, text: str, ending: str) -> None:
        # A piece that is not the last ends in an ellipsis and has no receipt, so it cannot pass for a result.
        pieces = wrapped(defused(text), CHAT_BYTES - len(ending.encode()) - 8)
        for position, piece in enumerate(pieces):
            piece = ("… " if position else "") + piece + (" …" if position < len(pieces) - 1 else "")
            last = position == len(pieces) - 1
            self.parts.append(f"{verb}\t{piece} {ending}" if ending and last else f"{verb}\t{piece}")


def line(verb: str, *arguments: object) -> str:
    return "\t".join([verb, *map(one_line, map(str, arguments))])


def ended(*lines: str) -> bytes:
    return "\n".join([*lines, "end"]).encode()
