"""A community's own API tokens. Only their digests are stored."""

import msgspec

from hudserver.errors import AlreadyExists, Forbidden, NotFound, Refusal
from hudserver.rules.names import fold
from hudserver.services import personal_data
from hudserver.services.actor import VISITOR, Actor, Role
from hudserver.services.codes import digest, new_id, new_secret, same
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.redaction import Redactor
from hudserver.services.server import NoSuchCommunity, Server
from hudserver.store.documents import Kind
from hudserver.text import checked, quoted

MOST_TOKENS = 20
NAME_LENGTH = 40
READ_ONLY, FULL = "read-only", "full"
# A GM's role keeps the HUD secret, pairing codes and other tokens from a read-only token.
ACCESS = {READ_ONLY: Role.GM, FULL: Role.ADMIN}
_PREFIX = "hud"
_USED_GRAIN_SECONDS = 60


event_kind("token", undo=None)


class ApiToken(msgspec.Struct):
    id: str
    name: str
    access: str
    digest: str
    created: int
    created_by: str
    last_used: int | None = None


class Issued(msgspec.Struct):
    token: ApiToken
    secret: str


class _Tokens(msgspec.Struct):
    tokens: list[ApiToken] = []


TOKENS = Kind("api_tokens", _Tokens)


def every(game: Game) -> list[ApiToken]:
    """Oldest first."""
    game.require(Role.ADMIN)
    return _stored(game)


def create(game: Game, name: str, access: str) -> Issued:
    tokens = every(game)
    if game.actor.token_id:
        # Otherwise whoever stole a token could make another, which would still work after the first was revoked.
        raise Forbidden("A community's token cannot make tokens. Use the Tokens page or the admin token.")
    name, access = checked(name, "name", NAME_LENGTH), access.strip().lower()
    if access not in ACCESS:
        raise Refusal(f"Access is {READ_ONLY} or {FULL}.", field="access")
    if any(fold(name) in (fold(each.name), each.id) for each in tokens):
        raise AlreadyExists(f"There is already a token called {quoted(name)}.", field="name")
    if len(tokens) >= MOST_TOKENS:
        raise Refusal(f"A community can have at most {MOST_TOKENS} tokens. Revoke one first.")
    # The token names its community, so finding it takes one read and no list that spans communities.
    secret = f"{_PREFIX}.{game.community.id}.{new_secret()}"
    token = ApiToken(new_id(), name, access, digest(secret), game.now, game.actor_name)
    game.tx.put(TOKENS, COMMUNITY_ID, _Tokens([*tokens, token]))
    _record(game, "makes", token)
    return Issued(token, secret)


def revoke(game: Game, id_or_name: str) -> ApiToken:
    tokens = every(game)
    token = next((each for each in tokens if fold(id_or_name) in (each.id, fold(each.name))), None)
    if token is None:
        raise NotFound("There is no such token. It may have been revoked already.", field="token")
    tokens.remove(token)
    _record(game, "revokes", token)
    return token


def actor_for(server: Server, secret: str) -> Actor | None:
    """Who a token stands for, unless it is unknown or revoked. Notes that it was used."""
    prefix, _, rest = secret.partition(".")
    community = rest.partition(".")[0]

    def find(game: Game) -> Actor | None:
        token = next((each for each in _stored(game) if same(digest(secret), each.digest)), None)
        if token is None:
            return None
        if game.now - (token.last_used or 0) >= _USED_GRAIN_SECONDS:
            token.last_used = game.now
        name = f"API token {quoted(token.name)}"
        return Actor(
            role=ACCESS[token.access],
            name=name,
            only_in=community,
            read_only=token.access != FULL,
            token_id=token.id,
        )

    try:
        return server.run(community, VISITOR, find) if prefix == _PREFIX else None
    except NoSuchCommunity:
        return None


def _stored(game: Game) -> list[ApiToken]:
    return (game.tx.get(TOKENS, COMMUNITY_ID) or _Tokens()).tokens


def _record(game: Game, verb: str, token: ApiToken) -> None:
    text = f"{game.actor_name} {verb} the {token.access} API token {quoted(token.name)}"
    game.record("token", text, visibility="staff", facts={"token": token.id, "access": token.access})


def _unsign(game: Game, document_id: str, redactor: Redactor) -> None:
    for token in game.tx.need(TOKENS, document_id).tokens:
        token.created_by = redactor.text(token.created_by)


personal_data.shared(TOKENS, _unsign)
