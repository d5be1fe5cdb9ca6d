"""Who a GM's award is for: one character, or everyone near or in a scene, less those left out."""

from dataclasses import dataclass
from zlib import crc32

from hudserver.commands.call import Call
from hudserver.commands.menus import Option
from hudserver.commands.words import Words, number_in
from hudserver.errors import Refusal
from hudserver.features.scenes.service import scenes
from hudserver.features.scenes.service.scenes import Scene
from hudserver.rules.sheet import Sheet
from hudserver.services.game import Game
from hudserver.services.sheets import roster
from hudserver.text import counted

# What stands in place of the amount: before a finished list of reasons, and before one still being ticked.
FOR, CHECKLIST = "for", "checklist"

# Before a finished list of those left out, and before one whose names are still being toggled.
_EXCEPT, _TOGGLING = "except", "toggle"
_MOST_SCENES = 50


@dataclass(frozen=True, slots=True)
class Awardees:
    """`leave_out` is the button, for a group, that opens its names."""

    sheets: list[Sheet]
    leave_out: Option | None = None


def read_awardees(call: Call, prompt: str) -> Awardees:
    game = call.game
    if call.flag("near"):
        group = roster.nearby(game)
    elif call.flag("scene"):
        group = [each for each in map(game.sheet, _read_scene(call).members) if each.avatar]
        state = str(crc32(" ".join(each.id for each in group).encode()))
        call.unchanged(state, "Someone has joined or left that scene since the menu opened. Start again.")
    else:
        extra = call.everyone_near()
        if not call.words and game.tx.count(scenes.SCENES):
            extra.append(call.option("A scene", "scene"))
        return Awardees([call.who(prompt, extra=extra)])
    group = [each for each in group if each.character.status == "active" and not game.owns(each)]
    start = call.step.text.removesuffix(call.words.text).rstrip()
    mode = call.flag(_EXCEPT, "but", "without", _TOGGLING)
    out = _read_left_out(call, group) if mode else []
    if mode == _TOGGLING or (mode and not out and not call.words):
        _ask_who_is_out(call, start, group, out)
    if mode and not out:
        raise Refusal(f"Name those to leave out after “{mode}”, and then give the amount.")
    sheets = [each for each in group if each not in out]
    if group and not sheets:
        raise Refusal("That leaves everyone out.")
    return Awardees(sheets, Option("Leave out…", _command(start, _TOGGLING, out)) if len(group) > 1 else None)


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
        raise Refusal("No scene is open. “near” awards everyone in chat range.")
    start, rest = call.step.text.removesuffix(call.words.text).rstrip(), call.words.text
    options = [
        Option(each.name, f"{start} ={each.host} {rest}".rstrip(), counted(len(each.members), "member"))
        for each in found
    ]
    call.ask("Which scene?", options)


def _scenes_of(game: Game, sheets: list[Sheet | None]) -> list[Scene]:
    found = [scenes.scene_of(game, sheet) for sheet in sheets if sheet]
    return list({scene.id: scene for scene in found if scene}.values())


def _read_left_out(call: Call, group: list[Sheet]) -> list[Sheet]:
    """Names, up to the amount. One from outside the group is refused, as it may be a slip for one inside."""
    words = call.words
    out: list[Sheet] = []
    while words and number_in(Words(words.text).take()) is None:
        if words.peek().lower() in (FOR, CHECKLIST):
            break
        if call.flag("and", ",", "&"):
            continue
        if Words(words.text).quoted() is None and "," in words.peek().rstrip(","):
            words.text = words.text.replace(",", ", ", 1)
            continue
        sheet = call.who("")
        if sheet not in group and not call.game.owns(sheet):
            raise Refusal(f"{sheet.name} is not among them, so cannot be left out.")
        out.append(sheet)
    return out


def _ask_who_is_out(call: Call, start: str, group: list[Sheet], clicked: list[Sheet]) -> None:
    """Each button names its character last, which shows the page to stay on. One named twice is back in."""
    out = [each for each in group if clicked.count(each) % 2]
    kept = sum(each not in out for each in group)
    options = [Option(f"Done: {kept}", _command(start, _EXCEPT, out) if out else start)] if kept else []
    for sheet in group:
        mark = "✗" if sheet in out else "✓"
        options.append(Option(f"{mark} {sheet.character.name}", _command(start, _TOGGLING, [*out, sheet])))
    prompt = f"{kept} of {len(group)} are included. Click a name to leave it out or put it back."
    call.ask(prompt, options, at=_command(start, _TOGGLING, [*out, *clicked[-1:]]))


def _command(start: str, mode: str, out: list[Sheet]) -> str:
    return " ".join([start, mode, *map(roster.reference, out)])
