"""The HUD endpoint, and any that features add for other scripts.

None ever answers 5xx: five of those in a minute silence a Second Life script.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from hudserver.commands.reply import ended, line
from hudserver.commands.terminal import respond
from hudserver.errors import Refusal, StoreAway
from hudserver.loader import load
from hudserver.services.access import hud_secrets, own_keys
from hudserver.services.actor import Actor
from hudserver.services.codes import same, signature
from hudserver.services.documents import FINGERPRINT_BYTES
from hudserver.services.game import Game
from hudserver.services.server import NoSuchCommunity, Server
from hudserver.store.transaction import Resent, StoredReply, Throttled
from hudserver.web.hud_request import CutShort, HudRequest, Rejected, WrongKey, read_request

PREFIX = "/hud/v1/"
CLOCK_SKEW_SECONDS = 300
STORE_RETRY_SECONDS = 5
_PLAIN_TEXT = ("Content-Type", "text/plain; charset=utf-8")
_STATUS_LINES = {each.value: f"{each.value} {each.phrase}" for each in HTTPStatus}

log = logging.getLogger(__name__)

# Given the community's id and the request, it gives the reply's body or raises `Rejected`.
Endpoint = Callable[[Server, str, WSGIEnvironment], bytes]
_endpoints: dict[str, Endpoint] = {}


def script_endpoint(prefix: str) -> Callable[[Endpoint], Endpoint]:
    """Declares, in a feature's `api`, an address that scripts post to. The community's id follows `prefix`."""
    return lambda endpoint: _endpoints.setdefault(prefix, endpoint)


def prefix_of(path: str) -> str | None:
    """The prefix of the endpoint that a path belongs to, if any."""
    for prefix in _endpoints:
        if path.startswith(prefix):
            return prefix
    return None


@script_endpoint(PREFIX)
def _answer_hud(server: Server, community: str, environ: WSGIEnvironment) -> bytes:
    return answer(server, community, read_request(environ))


def with_hud_endpoint(server: Server, rest: WSGIApplication) -> WSGIApplication:
    """Answers HUDs ahead of Flask, whose routing and request objects would be a fifth of a click's cost."""
    load("api")

    def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = environ["PATH_INFO"]
        if (prefix := prefix_of(path)) is None:
            return rest(environ, start_response)
        status, body = _outcome(_endpoints[prefix], server, path.removeprefix(prefix), environ)
        start_response(_STATUS_LINES[status], [_PLAIN_TEXT, ("Content-Length", str(len(body)))])
        return [body]

    return application


def _outcome(
    endpoint: Endpoint, server: Server, community: str, environ: WSGIEnvironment
) -> tuple[int, bytes]:
    try:
        return 200, endpoint(server, community, environ)
    except Rejected as rejected:
        return rejected.status, ended(line("refused", rejected), *rejected.lines)
    except NoSuchCommunity as missing:
        return 404, ended(line("refused", missing))
    except Throttled as throttled:
        return 429, ended(line("retry", throttled.wait_seconds))
    except CutShort:
        return 429, ended(line("retry", STORE_RETRY_SECONDS))
    except StoreAway as away:
        log.warning("%s", away)
        return 429, ended(line("retry", STORE_RETRY_SECONDS))
    except Refusal as refusal:
        return 200, ended(line("refused", str(refusal)[:400]))
    except Exception:
        log.exception("A HUD request failed")
        return 200, ended(line("refused", "The server hit a fault. “history” shows what was recorded."))


def _admit_under_old_secret(game: Game, sent: HudRequest) -> None:
    old = next(
        (
            each
            for each in game.community.old_secrets
            if same(sent.signature, signature(each.secret, sent.body))
        ),
        None,
    )
    if old is None:
        raise WrongKey(
            "The signature is wrong. This HUD may be for another community, or out of date.", sent.message
        )
    if game.now >= old.until:
        if stored := game.tx.earlier_reply(sent.avatar, sent.id):
            raise Resent(stored)
        raise Rejected(401, hud_secrets.refusal(game))
    game.old_secret = old


def answer(server: Server, community: str, sent: HudRequest) -> bytes:
    def holds_key(personal_key: str) -> bool:
        return same(sent.staff_signature, signature(personal_key, sent.body))

    def admit(game: Game) -> None:
        if own_key := own_keys.of(game, sent.avatar):
            if not same(sent.signature, signature(own_key, sent.body)):
                raise WrongKey(own_keys.REFUSAL, sent.message)
        elif not game.settings.shared_secret:
            raise WrongKey(hud_secrets.refusal(game), sent.message)
        elif not same(sent.signature, signature(game.community.hud_secret, sent.body)):
            _admit_under_old_secret(game, sent)

    actor = Actor(sent.avatar, holds_key)
    return answer_once(
        server, community, actor, sent.avatar, sent, admit, lambda game: respond(game, sent.message)
    )


def answer_once(
    server: Server,
    community: str,
    actor: Actor,
    sender: str,
    sent: HudRequest,
    admit: Callable[[Game], None],
    reply: Callable[[Game], bytes],
) -> bytes:
    """Acts on a request that `admit` does not reject, or gives a resent one its first reply.

    Replies are stored, and requests counted against the rate limit, by `sender`.
    """
    fingerprint = hashlib.blake2b(sent.body, digest_size=FINGERPRINT_BYTES).digest()

    def exchange(game: Game) -> bytes:
        admit(game)
        if abs(game.now - sent.time) > CLOCK_SKEW_SECONDS:
            if stored := game.tx.earlier_reply(sender, sent.id):
                raise Resent(stored)
            raise Rejected(401, "This request's time is more than five minutes from the server's clock.")
        body = reply(game)
        game.tx.reply = StoredReply(sender, sent.id, fingerprint + body, server.rate_limit)
        return body

    try:
        return server.run(community, actor, exchange)
    except Resent as resent:
        if not resent.stored.startswith(fingerprint):
            raise Rejected(409, "This request id was already used for something else.") from None
        return resent.stored[FINGERPRINT_BYTES:]
