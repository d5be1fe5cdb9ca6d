"""A scene's members as a group, for a GM's commands."""

from zlib import crc32

from hudserver.commands.call import Call
from hudserver.commands.groups import GroupKind, group_kind, text_read
from hudserver.commands.menus import Option
from hudserver.errors import Refusal
from hudserver.features.scenes.service import scenes
from hudserver.features.scenes.service.scenes import Scene
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import counted

_MOST_SCENES = 50


def _members(call: Call) -> list[str]:
    members = list(_read_scene(call).members)
    state = str(crc32(" ".join(each for each in members if call.game.sheet(each).avatar).encode()))
    call.unchanged(state, "Someone has joined or left that scene since the menu opened. Start again.")
    return members


def _read_scene(call: Call) -> Scene:
    """The one picked from the menu, the GM's own, or else the only one that those near are in."""
    game = call.game
    if call.words.peek().startswith("="):
        return scenes.need_scene(game, call.who(""))
    likely = _scenes_of(game, [game.sheet_of(game.me.key)]) or _scenes_of(game, [*roster.nearby(game)])
    if len(likely) != 1:
        _ask_which_scene(call, likely)
    return likely[0]


def _ask_which_scene(call: Call, likely: list[Scene]) -> None:
    found = likely or scenes.list_scenes(call.game, limit=_MOST_SCENES)[0]
    if not found:
        raise Refusal("No scene is open. “near” means everyone in chat range.")
    start, rest = text_read(call), call.words.text
    options = [
        Option(each.name, f"{start} ={each.host} {rest}".rstrip(), counted(len(each.members), "member"))
        for each in found
    ]
    call.ask("Which scene?", options)


def _scenes_of(game: Game, sheets: list[Sheet | None]) -> list[Scene]:
    found = [scenes.scene_of(game, sheet) for sheet in sheets if sheet]
    return list({scene.id: scene for scene in found if scene}.values())


group_kind(
    GroupKind("scene", "A scene", lambda game: game.tx.count(scenes.SCENES) > 0, _members, has_npcs=True)
)
