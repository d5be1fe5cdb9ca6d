"""An avatar's own key, which takes the HUD secret's place for that avatar alone.

The key is not stored. It is worked out from a seed of the community's and a salt of the avatar's, so that one change
voids every key, and a community that is restored under another name shares none with its original.
"""

from hudserver.errors import NotFound, Refusal
from hudserver.services.actor import Role
from hudserver.services.avatars import need_avatar
from hudserver.services.codes import new_secret, signature
from hudserver.services.documents import AVATAR, Avatar
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.events import Event

LINK = event_kind("link", undo=None)

REFUSAL = (
    "This HUD does not hold your key, and no longer works. Your characters are safe. "
    "Wear the HUD that you last linked, or get one from the sim's gate."
)


def of(game: Game, avatar: str | None) -> str | None:
    record = game.tx.get(AVATAR, avatar) if avatar else None
    if record is None or not record.own_key_salt:
        return None
    return signature(game.community.own_key_seed, record.own_key_salt.encode())


def issue(game: Game, avatar: Avatar) -> str:
    """A new key, which voids the avatar's older one. The caller checks permission, and records it."""
    community = game.community
    community.own_key_seed = community.own_key_seed or new_secret()
    avatar.own_key_salt = new_secret()
    return signature(community.own_key_seed, avatar.own_key_salt.encode())


def void_all(game: Game) -> Event:
    """Everyone who has linked must link again. The HUD secret still does not sign for them."""
    game.require(Role.ADMIN)
    game.community.own_key_seed = new_secret()
    return game.record(LINK, f"{game.actor_name} voids every own key", visibility="staff")


def remove(game: Game, who: str) -> Event:
    """The avatar is as if it had never linked, so the HUD secret signs for it again unless that is switched off."""
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if not avatar.own_key_salt:
        raise NotFound(f"{avatar.label} has not linked a HUD.", field="avatar")
    if avatar.key == game.actor.avatar and not game.settings.shared_secret:
        raise Refusal("That would lock you out, because the shared secret is switched off.", field="avatar")
    avatar.own_key_salt = ""
    text = f"{game.actor_name} removes {avatar.label}'s own key"
    return game.record(LINK, text, visibility="staff", facts={"avatar": avatar.key})
