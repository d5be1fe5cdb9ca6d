"""How far a new community has come, and making its first staff."""

from dataclasses import dataclass

from hudserver.errors import AlreadyExists
from hudserver.services.access import roles
from hudserver.services.actor import Role
from hudserver.services.avatars import need_avatar
from hudserver.services.documents import AVATAR, EVERY_AVATAR, Avatar
from hudserver.services.game import Game
from hudserver.services.hosting import hud_memory

MOST_LISTED = 500


@dataclass(frozen=True)
class Progress:
    """`connected` are those whose HUD has reached the server, latest first."""

    connected: list[Avatar]
    staff: list[Avatar]
    memory: hud_memory.Lowest | None = None

    @property
    def candidates(self) -> list[Avatar]:
        return [avatar for avatar in self.connected if not avatar.role]


def progress(game: Game) -> Progress:
    game.require(Role.ADMIN)
    known = game.tx.browse(AVATAR, game.tx.members(EVERY_AVATAR, limit=MOST_LISTED))
    connected = sorted((avatar for avatar in known if avatar.seen), key=lambda avatar: -avatar.seen)
    return Progress(connected, roles.staff(game), hud_memory.lowest(game))


def appoint(game: Game, who: str, role: str) -> roles.Grant:
    """Refuses one who has a role, so that sending the form again cannot void their code or key."""
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if avatar.role:
        raise AlreadyExists(
            f"{avatar.label} already has a role. The Roles page gives a new pairing code.", field="avatar"
        )
    return roles.grant(game, avatar.key, role)
