"""Scenes as they are stored, and finding the one that a character is in."""

from collections.abc import Callable, Iterator

import msgspec

from hudserver.errors import NotFound, Refusal
from hudserver.features.scenes.rules.fights import Fight, FightRules, drops_out
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.documents import FIGHT_REVISION
from hudserver.services.game import Game
from hudserver.store.documents import IndexEntry, Kind

NPC_SIDE = "NPCs"
MOST_MEMBERS = 100
# The kind of a fight that two players agreed between them. Strangers cannot walk into it.
DUEL = "duel"
LAPSE_SECONDS = 12 * 3600

# Indexes. A member of BY_LAST_USE is the hour of the scene's last use, a tab and its id.
SCENES = "scenes"
BY_LAST_USE = "scenes_by_last_use"


PLAYER_SIDE = "Players"


class Member(msgspec.Struct, omit_defaults=True):
    """Taking a `side` is agreeing to the next fight. Being a member is not."""

    side: str | None = None
    # These say whose company a member has chosen. `arrival` rises with each who enters. One who joined by choice,
    # rather than by accepting a fight, was `warned` of the scene's terms.
    arrival: int = 0
    warned: bool = False
    invited_by: str | None = None


class Scene(msgspec.Struct, omit_defaults=True):
    """`members` go by character id, in the order that they joined. The first is the host."""

    id: str
    name: str
    last_used: int
    style: str = ""
    facility: bool = False
    locked: bool = False
    members: dict[str, Member] = {}
    fight: Fight | None = None
    # How long a turn lasts before it can be skipped. 0 leaves it to the rules.
    turn_seconds: int = 0
    # The offers to join the next fight, which starts once all have been answered.
    awaited: list[str] = []

    @property
    def host(self) -> str:
        return next(iter(self.members))

    def pass_on(self) -> None:
        """The host goes to the back, and the next member hosts."""
        host = self.host
        self.members[host] = self.members.pop(host)

    @property
    def by_invitation(self) -> bool:
        return self.locked or (self.fight is not None and self.fight.kind == DUEL)

    def has_lapsed(self, now: int) -> bool:
        return now - self.last_used >= LAPSE_SECONDS


def _indexes(scene: Scene) -> Iterator[IndexEntry]:
    yield SCENES, scene.id
    yield BY_LAST_USE, f"{scene.last_used // 3600:08}\t{scene.id}"


SCENE = Kind("scene", Scene, indexes=_indexes)


def scene_of(game: Game, sheet: Sheet) -> Scene | None:
    """A scene that has lain unused for too long holds no one, even before it is cleared away."""
    scene = game.tx.get(SCENE, sheet.character.scene) if sheet.character.scene else None
    if scene and scene.has_lapsed(game.now):
        game.tx.delete(FIGHT_REVISION, scene.id)
        return None
    return scene


@hooks.company
def _scene_members(game: Game, sheet: Sheet) -> list[str]:
    scene = scene_of(game, sheet)
    return list(scene.members) if scene else []


def need_scene(game: Game, sheet: Sheet) -> Scene:
    scene = scene_of(game, sheet)
    if scene is None:
        raise Refusal(f"{sheet.name} is not in a scene. Start or join one from the Scene menu.")
    return scene


def in_fight(game: Game, sheet: Sheet) -> bool:
    """Whether the character is still standing in a fight that is running."""
    scene = scene_of(game, sheet)
    if scene is None or scene.fight is None or sheet.id not in scene.fight.standing():
        return False
    mechanic = sheet.rules.find(FightRules)
    return mechanic is not None and not drops_out(mechanic, scene.fight, sheet)


def side_name(game: Game, scene: Scene, leader: Sheet) -> str:
    """The name of the side that a member leads. Namesakes get different ones."""
    alike = [each for each in scene.members if game.sheet(each).name == leader.name]
    position = alike.index(leader.id) + (fold(leader.name) in (fold(NPC_SIDE), fold(PLAYER_SIDE)))
    return f"{leader.name} {position + 1}" if position else leader.name


def actor_in(game: Game, scene: Scene) -> str:
    """The name of the character that the actor has in a scene. One who has none there is named as an avatar."""
    own = [game.playing_id, *game.me.characters] if game.actor.avatar else []
    member = next((each for each in own if each in scene.members), None)
    return game.sheet(member).name if member else game.actor_name


def read_scene(game: Game, scene_id: str) -> Scene:
    """Any scene, for staff."""
    game.require(Role.GM)
    scene = game.tx.get(SCENE, scene_id)
    if scene is None or scene.has_lapsed(game.now):
        raise NotFound("There is no such scene.", field="scene")
    return scene


def list_scenes(
    game: Game, after: str = "", limit: int = 50, suits: Callable[[Scene], object] = bool
) -> tuple[list[Scene], str | None]:
    """A page for staff, and the `after` of the next."""
    game.require(Role.GM)
    found: list[Scene] = []
    while len(found) <= limit and (ids := game.tx.members(SCENES, after=after)):
        found += [
            scene for scene in game.tx.browse(SCENE, ids) if not scene.has_lapsed(game.now) and suits(scene)
        ]
        after = ids[-1]
    return found[:limit], found[limit - 1].id if len(found) > limit else None
