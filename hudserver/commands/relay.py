"""Having a GM's HUD say what they did at the desk.

The server cannot call a HUD. So while a GM has the desk open, their HUD is told to check in as often as a script
allows, and the lines go out with its next reply. The players' own copies wait meanwhile, so nobody gets both.
"""

from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from hudserver.commands.reply import Reply
from hudserver.services import inbox, nudges
from hudserver.services.actor import Role
from hudserver.services.earshot import Volume
from hudserver.services.game import Game
from hudserver.services.notices import decode_notice, encode_notice
from hudserver.store.documents import Kind

# The shortest that either version of the HUD accepts.
QUICK_SECONDS = 10
# Longer than the default heartbeat, so that a HUD which has yet to speed up misses nothing.
SAY_WITHIN_SECONDS = 150
OPEN_SECONDS = 900
_RENEW_SECONDS = 60
_LATE_SECONDS = 20
_ALOUD = ("say", "whisper", "shout", "speak")


class Unsaid(msgspec.Struct):
    """One action's public lines, the notices that repeat them by avatar, and whose HUDs have other news."""

    until: int
    parts: list[str]
    volume: Volume
    # As they are stored, since a message is taken out of an inbox by its exact bytes.
    held: list[tuple[str, str]]
    nudged: set[str]


class Relay(msgspec.Struct):
    open_until: int = 0
    hud_seen: int = 0
    unsaid: list[Unsaid] = []


# By avatar.
RELAY = Kind("relay", Relay, ttl_seconds=OPEN_SECONDS)


def keep_open(game: Game) -> Relay:
    """Every action at the desk does this, and so does the page while a GM is looking at it."""
    game.require(Role.GM)
    relay = game.tx.get(RELAY, game.me.key) or game.tx.put(RELAY, game.me.key, Relay())
    if game.now + OPEN_SECONDS - relay.open_until >= _RENEW_SECONDS:
        relay.open_until = game.now + OPEN_SECONDS
    return relay


def is_followed(game: Game, relay: Relay) -> bool:
    """Whether the GM's HUD is checking in quickly."""
    return game.now - relay.hud_seen <= QUICK_SECONDS + _LATE_SECONDS


def waiting_lines(game: Game, relay: Relay) -> int:
    return sum(len(each.parts) for each in _fresh(game, relay))


def leave(game: Game, reply: Reply) -> None:
    """Keeps what this action would have a HUD say, and whom it would nudge."""
    relay, until = keep_open(game), game.now + SAY_WITHIN_SECONDS
    parts = [part for part in reply.parts if part.partition("\t")[0] in _ALOUD]
    held = []
    for avatar, notice in game.notices:
        if notice.receipt and notice.text == reply.spoken.get(notice.receipt):
            # The margin keeps a player from fetching it while the GM's HUD is fetching the same line.
            notice.held_until = until + _LATE_SECONDS
            held.append((avatar, encode_notice(notice).decode()))
    if parts or game.nudged:
        # Who hears the held lines is not known until the GM's HUD says them.
        nudged = nudges.with_news(game, lambda notice: bool(notice.held_until))
        relay.unsaid = [*_fresh(game, relay), Unsaid(until, parts, reply.volume, held, nudged)]


def pass_on(game: Game, reply: Reply) -> Collection[str]:
    """Puts the waiting lines at the start of a HUD's reply, and gives whom it should nudge because of them."""
    relay = open_relay(game)
    if relay is None:
        return ()
    # A sync's reply has the heartbeat already. After any other request, the HUD may not know it yet.
    if not any(part.startswith("heartbeat\t") for part in reply.parts):
        reply.line("heartbeat", QUICK_SECONDS)
    fresh = _fresh(game, relay)
    relay.hud_seen, relay.unsaid = game.now, []
    reply.parts[:0] = [part for each in fresh for part in each.parts]
    game.known_near = reply.to.near
    nudged = set[str]()
    for each in fresh:
        lines, earlier = {}, len(game.notices)
        for avatar, stored in each.held:
            game.tx.take(avatar, stored.encode())
            notice = replace(decode_notice(stored.encode()), time=game.now, held_until=0)
            game.notices.append((avatar, notice))
            lines[notice.receipt] = notice.text
        inbox.spare_listeners(game, lines, each.volume, reply.to.place)
        nudged |= each.nudged | {avatar for avatar, notice in game.notices[earlier:] if notice.text}
    return nudged


def heartbeat_seconds(game: Game) -> int:
    return QUICK_SECONDS if open_relay(game) else game.settings.heartbeat_seconds


def open_relay(game: Game) -> Relay | None:
    relay = game.tx.get(RELAY, game.me.key) if game.role >= Role.GM else None
    return relay if relay and game.now < relay.open_until else None


def _fresh(game: Game, relay: Relay) -> list[Unsaid]:
    return [each for each in relay.unsaid if game.now < each.until]
