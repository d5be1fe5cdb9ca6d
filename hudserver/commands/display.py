"""What the HUD shows all the time: its hover text and its buttons."""

from collections.abc import Sequence

from hudserver.commands.reply import Reply
from hudserver.rules.sheet import Sheet
from hudserver.rules.spec import Button
from hudserver.services.game import Game
from hudserver.text import shortened

HOVER_BYTES = 254
_NAME_BYTES = 60
_BUTTON_LABEL_BYTES = 24


def show_status(game: Game, reply: Reply) -> None:
    sheet = game.sheet_of(game.me.key)
    reply.line("status", *(hover_text(sheet) if sheet else [game.rules.name, "Touch to make a character"]))


def hover_text(sheet: Sheet) -> list[str]:
    lines = [sheet.reading(key) for key in sheet.rules.spec.hud.status]
    if states := sheet.states():
        lines.append(", ".join(states).capitalize())
    return under_name(sheet.character.name, lines)


def under_name(name: str, lines: Sequence[str]) -> list[str]:
    """The name and lines within what hover text holds. The name gives way first."""
    below = shortened("\n".join(lines), HOVER_BYTES - _NAME_BYTES - 1)
    return [shortened(name, HOVER_BYTES - len(below.encode()) - 1), *filter(None, below.split("\n"))]


def show_buttons(game: Game, reply: Reply) -> None:
    reply.line("buttons", *(part for button in game.rules.spec.hud.buttons for part in _button(button)))


def colour_vector(colour: str) -> str:
    """“#ff8000” as LSL writes it."""
    return "<" + ",".join(f"{channel / 255:.2f}" for channel in bytes.fromhex(colour[1:])) + ">"


def _button(button: Button) -> tuple[str, str, str]:
    return shortened(button.label, _BUTTON_LABEL_BYTES), colour_vector(button.colour), button.command
