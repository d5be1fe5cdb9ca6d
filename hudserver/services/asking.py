"""Whether a player may make another an offer now: not past a block, not while they are away, and not endlessly.

Staff who use their powers may always ask.
"""

import msgspec

from hudserver.rules.sheet import Sheet
from hudserver.services import blocks
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.sheets.appearance import is_away
from hudserver.store.documents import Kind
from hudserver.text import duration

# The wait after a first decline. Each further decline in a row makes it four times as long.
DECLINED_SECONDS = 60
# This many offers in a row can go unaccepted with no wait. The wait then doubles with each further one.
FREE_OFFERS = 5
UNANSWERED_SECONDS = 600
LONGEST_WAIT_SECONDS = DAY_SECONDS // 2
_MOST_REMEMBERED = 10


class Asking(msgspec.Struct, omit_defaults=True):
    """How one avatar's offers to another have fared since that one last accepted any, or made one in return."""

    unaccepted: int = 0
    declined: int = 0
    declined_at: int = 0
    declined_kind: str = ""
    # The time and text of the latest, however they were answered. They are a report's evidence.
    latest: list[tuple[int, str]] = []

    def ready_at(self, kind: str) -> int:
        times = [0]
        # One who turns down a battle may well want a trade, so a first decline holds back its own kind alone.
        if self.declined > 1 or (self.declined and kind == self.declined_kind):
            times.append(self.declined_at + _grown(DECLINED_SECONDS, 4, self.declined - 1))
        if self.unaccepted >= FREE_OFFERS:
            times.append(self.latest[-1][0] + _grown(UNANSWERED_SECONDS, 2, self.unaccepted - FREE_OFFERS))
        return max(times)


# By the sender's key, a colon and the recipient's.
ASKING = Kind("asking", Asking, ttl_seconds=DAY_SECONDS)


def why_not(game: Game, kind: str, to: Sheet | str) -> str | None:
    """Why the actor cannot make this kind of offer to a character's player, or to an avatar, if it cannot."""
    recipient = to if isinstance(to, str) else game.player_of(to)
    if recipient is None or not _is_between_players(game, recipient):
        return None
    name = game.avatar(to).label if isinstance(to, str) else to.name
    # One who has blocked a GM can still play with their NPCs, and “afk” is about the GM's own character.
    is_npc = not isinstance(to, str) and to.avatar is None
    if not is_npc and recipient in blocks.blocked_by(game, game.me.key):
        return f"You have blocked the player of {name}. Use “unblock” first."
    if blocks.shuts_out(game, recipient):
        return f"{name} is not taking offers from you."
    if not is_npc and is_away(game, recipient):
        return f"{name} is away. Ask again when they are back."
    wait = between(game, game.me.key, recipient).ready_at(kind) - game.now
    if wait > 0:
        return f"{name} did not accept your last offer. You can ask again in {duration(wait)}, or they can ask you."
    return None


def between(game: Game, sender: str, recipient: str) -> Asking:
    found = game.tx.get(ASKING, f"{sender}:{recipient}")
    return found if found and found.latest and game.now - found.latest[-1][0] < DAY_SECONDS else Asking()


def note_offer(game: Game, recipient: str, text: str) -> None:
    """Counting offers as they are made covers every way in which one can lapse or be taken back."""
    if not _is_between_players(game, recipient):
        return
    record = game.tx.put(ASKING, f"{game.me.key}:{recipient}", between(game, game.me.key, recipient))
    record.unaccepted += 1
    record.latest = [*record.latest, (game.now, text)][-_MOST_REMEMBERED:]
    forgive(game, recipient)


def note_decline(game: Game, sender: str, kind: str) -> None:
    record = between(game, sender, game.me.key)
    record.declined, record.declined_at, record.declined_kind = record.declined + 1, game.now, kind


def forgive(game: Game, sender: str) -> None:
    """The actor has shown that they want to play with this avatar, who need no longer wait to ask them."""
    record = between(game, sender, game.me.key)
    record.unaccepted = record.declined = 0


def _is_between_players(game: Game, recipient: str) -> bool:
    return blocks.acting_player(game) not in ("", recipient)


def _grown(seconds: int, factor: int, times: int) -> int:
    return min(seconds * int(factor**times), LONGEST_WAIT_SECONDS)
