"""Roles, and the pairing that ties one to a HUD."""

from dataclasses import dataclass

from hudserver.errors import AlreadyExists, NotFound, Refusal
from hudserver.services.access import guesses
from hudserver.services.actor import GRANTABLE, Role
from hudserver.services.avatars import need_avatar
from hudserver.services.codes import as_issued, digest, new_code, new_secret, same
from hudserver.services.documents import AVATAR, STAFF, Avatar
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import DAY_SECONDS, Game

CODE_LENGTH = 12  # 60 bits
MOST_STAFF_LISTED = 1000


event_kind("pair", undo=None)
event_kind("role", undo=None)


@dataclass(frozen=True)
class Grant:
    avatar: Avatar
    pairing_code: str
    expires: int


def grant(game: Game, who: str, role: str) -> Grant:
    """`who` is a key or a username. Any older code or personal key stops working."""
    game.require(Role.ADMIN)
    role = role.strip().lower()
    if role not in GRANTABLE:
        raise Refusal("A role is admin, gm or inspired.", field="role")
    avatar = need_avatar(game, who)
    code = new_code(CODE_LENGTH)
    avatar.role, avatar.personal_key = role, ""
    avatar.pairing_digest, avatar.pairing_expires = digest(code), game.now + DAY_SECONDS
    text = f"{game.actor_name} gives {avatar.label} the {GRANTABLE[role].label} role"
    game.record("role", text, visibility="staff", facts={"avatar": avatar.key, "role": role})
    return Grant(avatar, f"{code[:4]}-{code[4:8]}-{code[8:]}", avatar.pairing_expires)


def grant_unless_paired(game: Game, who: str, role: str) -> Grant:
    """As `grant`, but one who is already paired for that role keeps their key."""
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if avatar.role and avatar.role == role.strip().lower() and avatar.personal_key:
        raise AlreadyExists(
            f"{avatar.label} already has the {GRANTABLE[avatar.role].label} role and is paired, so nothing "
            "was changed. To pair another HUD, choose New code.",
            field="avatar",
        )
    return grant(game, avatar.key, role)


def reissue(game: Game, who: str) -> Grant:
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if avatar.role is None:
        raise NotFound(f"{avatar.label} has no role. Grant one first.", field="avatar")
    return grant(game, avatar.key, avatar.role)


def revoke(game: Game, who: str) -> Avatar:
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if avatar.role:
        avatar.role, avatar.personal_key, avatar.pairing_digest, avatar.pairing_expires = None, "", "", 0
        text = f"{game.actor_name} takes away {avatar.label}'s role"
        game.record("role", text, visibility="staff", facts={"avatar": avatar.key, "role": None})
    return avatar


def staff(game: Game) -> list[Avatar]:
    game.require(Role.GM)
    return game.tx.browse(AVATAR, game.tx.members(STAFF, limit=MOST_STAFF_LISTED))


def notify_staff(
    game: Game, text: str, *, receipt: str = "", least: Role = Role.GM, essential: bool = False, but: str = ""
) -> None:
    """`but` is an avatar that must not be told."""
    for avatar in game.tx.browse(AVATAR, game.tx.members(STAFF, limit=MOST_STAFF_LISTED)):
        if avatar.role and GRANTABLE[avatar.role] >= least and avatar.key not in (game.actor.avatar, but):
            game.notify(avatar.key, text, receipt=receipt, least=least, essential=essential)


def pair(game: Game, code: str, address: str = "") -> str:
    """Trades the acting avatar's one-time code for its personal key."""
    me, code = game.me, as_issued(code)
    # A region's HUDs share its address, and whoever has the HUD secret can name any avatar from elsewhere.
    # So only both together are the GM's alone. A new code starts a new count.
    guess = guesses.Guess("pairing code", code, address, avatar=me.key, issue=me.pairing_digest)
    if not guesses.judge(game.tx, game.now, guess, lambda: same(digest(code), me.pairing_digest) or None):
        raise Refusal("That is not a pairing code for your avatar, or it has been used. Ask for a new one.")
    if game.now > me.pairing_expires:
        raise Refusal("That pairing code is more than 24 hours old. Ask for a new one.")
    me.personal_key, me.pairing_digest, me.pairing_expires = new_secret(), "", 0
    game.record("pair", f"{me.label} pairs a HUD", visibility="staff")
    return me.personal_key
