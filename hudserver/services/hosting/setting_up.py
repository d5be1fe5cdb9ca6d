"""How far a new community has come, choosing its game, and making its first staff."""

from dataclasses import dataclass

from hudserver.errors import AlreadyExists, Refusal
from hudserver.rules.loading import shipped_ids
from hudserver.services.access import roles
from hudserver.services.actor import Role
from hudserver.services.avatars import need_avatar
from hudserver.services.documents import AVATAR, EVERY_AVATAR, ROSTER, Avatar
from hudserver.services.game import Game
from hudserver.services.hosting import hud_memory
from hudserver.services.house_rules import revisions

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


def can_choose_game(game: Game) -> bool:
    """Only while another game would cost nothing: there is no character, and no house rule."""
    return not game.community.revision.digest and not game.tx.count(ROSTER)


def choose_game(game: Game, ruleset: str) -> str:
    """Gives the game's name."""
    game.require(Role.ADMIN)
    if ruleset not in shipped_ids():
        raise Refusal("Choose one of the games.", field="ruleset")
    if ruleset == game.community.revision.ruleset:
        return game.rules.name
    if not can_choose_game(game):
        raise Refusal(
            "This community has characters or house rules by now. To change its game, use the Rules page, "
            "which first shows what that would do to them."
        )
    return revisions.apply(game, f'extends = "{ruleset}"\n', "chosen on the set-up page").name


def appoint(game: Game, who: str, role: str) -> roles.Grant:
    """Refuses one who has a role, so that sending the form again cannot void their code or key."""
    game.require(Role.ADMIN)
    avatar = need_avatar(game, who)
    if avatar.role:
        raise AlreadyExists(
            f"{avatar.label} already has a role. The Roles page gives a new pairing code.", field="avatar"
        )
    return roles.grant(game, avatar.key, role)
