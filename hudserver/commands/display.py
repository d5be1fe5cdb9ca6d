"""What the HUD shows all the time: its hover text, its buttons and the titler."""

import weakref
from collections.abc import Sequence

import msgspec

from hudserver.bounded import BoundedCache
from hudserver.commands import boxes
from hudserver.commands.call import OTHER, Call
from hudserver.commands.menus import Option
from hudserver.commands.reply import Reply
from hudserver.commands.titler import HOVER_BYTES, titler_lines, visitor_lines
from hudserver.commands.voice import show_voice
from hudserver.rules.boosts import lasting_on
from hudserver.rules.colours import COLOURS, colour_of, colour_vector
from hudserver.rules.sheet import Sheet, StillSheet
from hudserver.services.game import Game
from hudserver.services.sheets import buttons
from hudserver.services.sheets.appearance import OwnButton, appearance_of, visitor_appearance
from hudserver.text import shortened

_NAME_BYTES = 60
_MOST_HOVER_TEXTS = 1024

# Every roll repeats the hover text, and between changes it comes out the same.
_hover_texts = BoundedCache[object, list[str]](_MOST_HOVER_TEXTS, lambda _: 1)


def show_everything(game: Game, reply: Reply) -> None:
    sheet = _worn_sheet(game)
    _show_hover_text(game, reply, sheet)
    show_titler(game, reply, sheet)
    show_voice(game, reply)
    show_buttons(game, reply)


def show_status(game: Game, reply: Reply) -> None:
    """The hover text, with the titler, voice and buttons where this action may have changed them."""
    sheet = _worn_sheet(game)
    _show_hover_text(game, reply, sheet)
    events = game.tx.events
    changed = any(event.changes or event.edits for event in events)
    # A plain roll is the busiest path, and must not pay for reading preferences.
    if events and not changed and all(event.kind == "roll" for event in events):
        return
    kinds = game.tx.changed_kinds()
    if kinds & {"avatar", "character"}:
        show_titler(game, reply, sheet)
        show_voice(game, reply)
    # The avatar's record says which character is being played.
    if "avatar" in kinds:
        show_buttons(game, reply)


def show_titler(game: Game, reply: Reply, sheet: Sheet | None = None) -> None:
    colour = appearance_of(game, game.me.active or game.me.key).colour
    reply.line("titler", colour_vector(colour), *worn_titler_lines(game, sheet))


def worn_titler_lines(game: Game, sheet: Sheet | None = None) -> list[str]:
    if sheet := sheet or _worn_sheet(game):
        return titler_lines(sheet, appearance_of(game, sheet.id), game.now if lasting_on(sheet) else None)
    look = visitor_appearance(game)
    return visitor_lines(game.me.label, look) if look else []


def _worn_sheet(game: Game) -> Sheet | None:
    active = game.me.active
    return StillSheet(game.sheet(active)) if active else None


def _show_hover_text(game: Game, reply: Reply, sheet: Sheet | None) -> None:
    reply.line(
        "status", *(hover_text(sheet, game.now) if sheet else [game.rules.name, "Touch to make a character"])
    )


def hover_text(sheet: Sheet, now: int | None = None) -> list[str]:
    """Given the time, it says how long each effect has left."""
    if lasting_on(sheet):
        return _hover_lines(sheet, now)
    state = msgspec.json.encode(sheet.character), weakref.ref(sheet.rules)
    if (lines := _hover_texts.get(state)) is None:
        lines = _hover_lines(sheet, None)
        _hover_texts.put(state, lines)
    return list(lines)


def _hover_lines(sheet: Sheet, now: int | None) -> list[str]:
    lines = [sheet.reading(key) for key in sheet.rules.hud.status]
    if states := sheet.states(now):
        lines.append(", ".join(states).capitalize())
    return under_name(sheet.character.name, lines)


def under_name(name: str, lines: Sequence[str]) -> list[str]:
    """The name and lines within what hover text holds. The name gives way first."""
    below = shortened("\n".join(lines), HOVER_BYTES - _NAME_BYTES - 1)
    return [shortened(name, HOVER_BYTES - len(below.encode()) - 1), *filter(None, below.split("\n"))]


def show_buttons(game: Game, reply: Reply) -> None:
    if reply.to.boxes is None:
        # This HUD lays its buttons out by itself.
        reply.line("buttons", *(part for button in buttons.row(game) for part in _button(button)))
    elif reply.to.boxes:
        reply.parts += boxes.layout(buttons.row(game), reply.to.boxes, reply.to.row)


def read_colour(call: Call, prompt: str) -> str:
    if not call.words:
        other = Option(OTHER, call.step.text, asks="Type hex digits, such as FF8800.")
        call.ask(prompt, [other, *(call.option(name.capitalize(), name) for name in COLOURS)])
    return colour_of(call.words.rest())


def _button(button: OwnButton) -> tuple[str, str, str]:
    return shortened(button.label, buttons.LABEL_BYTES), colour_vector(button.colour), button.command
