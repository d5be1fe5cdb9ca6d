"""Signing in to the pages: one-time links from the HUD, and the sessions that they and the admin token open."""

import dataclasses
from contextlib import suppress

import msgspec

from hudserver.errors import Forbidden, NotFound
from hudserver.services.access import guesses, hud_secrets, operator
from hudserver.services.actor import OPERATOR, VISITOR, Actor, Role
from hudserver.services.codes import digest, new_secret, same
from hudserver.services.game import DAY_SECONDS, Game
from hudserver.services.server import Server
from hudserver.store.documents import Kind
from hudserver.store.keys import SITE
from hudserver.store.transaction import Conflict, Transaction

LINK_SECONDS = 600
SESSION_SECONDS = 7 * DAY_SECONDS
# The one page besides the community's own that a sign-in link can lead to.
BUILDER = "build"
_LINK_LENGTH = 32
_BROWSER_LENGTH = 64


class SignIn(msgspec.Struct, frozen=True):
    """`key_digest` is of the personal key that the HUD proved, so a revoked role ends on the web too.

    `secret_digest` is of that HUD's secret or own key, so a sign-in made with a leaked one ends when it is replaced.
    """

    avatar: str
    key_digest: str
    secret_digest: str
    expires: int

    def holds(self, game: Game) -> bool:
        return game.now <= self.expires and hud_secrets.still_works(game, self.secret_digest, self.avatar)

    def actor(self) -> Actor:
        return Actor(self.avatar, lambda key: same(digest(key), self.key_digest))


class Session(msgspec.Struct, omit_defaults=True):
    operator_digest: str = ""
    operator_expires: int = 0
    sign_ins: dict[str, SignIn] = {}


# Both are stored by the digest of their token.
LINK = Kind("sign_in_link", SignIn, ttl_seconds=LINK_SECONDS)
SESSION = Kind("session", Session, ttl_seconds=SESSION_SECONDS)


def issue_link(game: Game) -> str:
    """Carries staff powers only if this very request had the staff signature."""
    token = new_secret()[:_LINK_LENGTH]
    proved = digest(game.me.personal_key) if game.role > Role.PLAYER else ""
    link = SignIn(game.me.key, proved, hud_secrets.in_use(game), game.now + LINK_SECONDS)
    game.tx.add(LINK, digest(token), link)
    return f"{game.public_url}/c/{game.community.id}/in/{token}"


def read_link(game: Game, token: str, address: str = "") -> SignIn:
    def find() -> SignIn | None:
        link = game.tx.get(LINK, digest(token))
        return link if link and link.holds(game) else None

    link = guesses.judge(game.tx, game.now, guesses.Guess("sign-in link", token, address), find)
    if link is None:
        raise NotFound(
            "This link has been used or is over ten minutes old. Choose Web in your HUD for a new one."
        )
    return link


def use_link(game: Game, token: str, address: str = "") -> SignIn:
    link = read_link(game, token, address)
    game.tx.delete(LINK, digest(token))
    return msgspec.structs.replace(link, expires=game.now + SESSION_SECONDS)


def renewed(server: Server, community: str, sign_in: SignIn) -> SignIn:
    """The sign-in as if it had been made with the secret or own key that is now in use."""
    in_use = server.run(community, sign_in.actor(), hud_secrets.in_use)
    return msgspec.structs.replace(sign_in, secret_digest=in_use)


def browser_of(cookie: str) -> str:
    """The part of a cookie that stays the same when its session is replaced."""
    return cookie.partition(".")[0][:_BROWSER_LENGTH]


def load(server: Server, cookie: str) -> Session:
    found = Transaction(server.store, SITE).browse(SESSION, [digest(cookie)] if cookie else [])
    return found[0] if found else Session()


def replace(server: Server, cookie: str, session: Session) -> str:
    """Stores the session under a new cookie, so that one planted before sign-in is worth nothing."""
    fresh = f"{browser_of(cookie)}.{new_secret()}"
    while True:
        tx = Transaction(server.store, SITE)
        tx.delete(SESSION, digest(cookie))
        if session != Session():
            tx.add(SESSION, digest(fresh), session)
        with suppress(Conflict):
            tx.commit()
            return fresh


def as_operator(server: Server, token: str, address: str = "") -> Session:
    token = token.strip()
    if not guesses.judge_token(server, token, address, lambda: operator.is_operator(server, token) or None):
        raise Forbidden("That is not the admin token.", field="token")
    return Session(digest(token), int(server.clock()) + SESSION_SECONDS)


def site_actor(server: Server, session: Session) -> Actor:
    """The operator, until the session ends or the token is reset."""
    current = session.operator_digest and server.clock() <= session.operator_expires
    return OPERATOR if current and session.operator_digest == operator.current_digest(server) else VISITOR


def actor_in(server: Server, session: Session, community: str) -> Actor:
    """An operator who is also signed in as an avatar acts as that avatar, with the operator's powers."""
    sign_in, on_site = session.sign_ins.get(community), site_actor(server, session)
    if sign_in is None or not server.run(community, VISITOR, sign_in.holds):
        return on_site
    if on_site is not OPERATOR:
        return sign_in.actor()
    if server.run(community, VISITOR, lambda game: game.avatar(sign_in.avatar).suspended(game.now)):
        return OPERATOR
    return dataclasses.replace(sign_in.actor(), role=Role.OPERATOR)
