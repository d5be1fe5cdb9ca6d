"""What an object's script can ask for, and the reply to it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from hudserver.commands.reply import REMAINDER, Reply, ended, line
from hudserver.errors import Refusal
from hudserver.features.objects.rules.settings import behaviour_of
from hudserver.features.objects.service import claims, documents
from hudserver.features.objects.service.documents import Prim, WorldObject
from hudserver.features.objects.service.objects import kind_of
from hudserver.loader import load
from hudserver.services.game import Game
from hudserver.text import one_line, quoted


@dataclass
class Request:
    """Already known to be signed by `thing`. The game's actor is `avatar`, with no staff powers."""

    game: Game
    thing: WorldObject
    avatar: str
    prim: Prim
    # What follows the first word of `cmd`.
    argument: str
    fields: Mapping[str, str]
    reply: Reply


Handler = Callable[[Request], None]
# Stands for every kind that runs lsl/object.lsl.
READY_MADE = "*"

_handlers: dict[tuple[str, str], Handler] = {}


def on_request(kind: str, cmd: str) -> Callable[[Handler], Handler]:
    """Declares, in a feature's `commands`, what one kind of object does with one `cmd`.

    A `Refusal` takes back all that the handler did, and becomes a `refused` line.
    """
    return lambda handler: _handlers.setdefault((kind, cmd), handler)


def respond(game: Game, thing: WorldObject, prim: Prim, fields: Mapping[str, str]) -> bytes:
    load("commands")
    word, _, argument = one_line(fields["cmd"][:200]).partition(" ")
    kind, word = kind_of(thing), word.lower()
    handler = _handlers.get((kind.key, word)) or (kind.defaults and _handlers.get((READY_MADE, word)))
    request = Request(game, thing, fields["avatar"], prim, argument, fields, Reply())
    game.handles_suspension = game.follows_up_itself = True
    try:
        if not handler:
            raise Refusal(f"A {kind.label.lower()} cannot {quoted(word[:40])}.")
        game.require_unsuspended()
        thing.place = prim.place or thing.place
        handler(request)
        if any(event.characters for event in game.tx.events):
            for event in game.follow_up():
                request.reply.announce(event)
    except Refusal as refusal:
        game.discard()
        request.reply = Reply()
        request.reply.refused(str(refusal))
    if kind.defaults:
        request.reply.parts.insert(0, _setup_line(game, game.tx.need(documents.OBJECT, thing.id)))
    request.reply.nudge(game.nudged, ())
    return request.reply.body(game)


def _setup_line(game: Game, thing: WorldObject) -> str:
    """The little that the script must know by itself. None of it depends on the rules."""
    needed = {
        key: text for key, text in thing.settings.items() if key in ("trigger", "range", "opens", "open_for")
    }
    rule = behaviour_of(game.rules, needed)
    return line("setup", rule.trigger, rule.range, rule.opens or "no", rule.open_for)


def begin_claim(game: Game, prim: Prim, fields: Mapping[str, str]) -> bytes:
    claim, reply = claims.begin(game, fields["avatar"], prim), Reply()
    reply.line("key", claim.key)
    how = f"Type /{game.settings.channel} object claim" if claim.quiet else "Answer on your HUD"
    reply.tell(f"{how} to claim this. Check that the HUD shows the code {claim.code}.")
    reply.nudge(game.nudged, ())
    return ended(*reply.parts)


def collect_claim(game: Game, claim: claims.Claim) -> bytes:
    """Gives the object's id, once the GM has answered."""
    reply = Reply()
    if thing := documents.get(game, claim.object):
        reply.line("object", thing.id)
    return ended(*reply.parts)


@on_request(READY_MADE, "more")
def more(request: Request) -> None:
    remainder_id = f"{request.avatar}:{request.argument[:20]}"
    parts = request.game.tx.get(REMAINDER, remainder_id)
    if parts is None:
        raise Refusal("There is no more of that reply.")
    request.reply.parts += parts
    request.game.tx.delete(REMAINDER, remainder_id)
