"""A player's own row of buttons, which starts as a copy of the ruleset's."""

from hudserver.errors import Refusal
from hudserver.rules.colours import COLOURS
from hudserver.rules.names import fold
from hudserver.services.game import Game
from hudserver.services.sheets.appearance import (
    Appearance,
    OwnButton,
    appearance_of,
    own_appearance,
    worn_sheet,
)
from hudserver.text import checked, shortened

MOST_BUTTONS = 12
LABEL_BYTES = 24
# Twelve of these, with their labels and colours, fit in one reply.
COMMAND_BYTES = 120


def row(game: Game) -> list[OwnButton]:
    own = appearance_of(game, game.me.active).buttons
    if own is not None:
        return own
    return [OwnButton(each.label, each.command, each.colour) for each in game.rules.hud.buttons]


def label_key(label: str) -> str:
    """“Roll…” is typed as “roll”."""
    return fold(label).rstrip(".") or label


def require_room(game: Game) -> None:
    if len(row(game)) >= MOST_BUTTONS:
        raise Refusal(f"You have {MOST_BUTTONS} buttons, which is the most. Remove one first.")


def add(game: Game, command: str, label: str, *, made_up: bool = False) -> OwnButton:
    """It goes first, since a HUD with few boxes leaves out the last. A `made_up` label is made to fit."""
    require_room(game)
    buttons = _own_row(game)
    if len(command.encode()) > COMMAND_BYTES:
        raise Refusal(f"That command is too long for a button, which holds {COMMAND_BYTES} plain letters.")
    if made_up:
        taken = {label_key(each.label) for each in buttons}
        tries = [label, *(f"{number}) {label}" for number in range(2, MOST_BUTTONS + 2))]
        fitted = (shortened(each, LABEL_BYTES) for each in tries)
        label = next(each for each in fitted if label_key(each) not in taken)
    buttons.insert(0, OwnButton(_free_label(label, buttons), command, COLOURS["blue"]))
    return buttons[0]


def relabel(game: Game, position: int, label: str) -> OwnButton:
    buttons = _own_row(game)
    buttons[position].label = _free_label(label, buttons[:position] + buttons[position + 1 :])
    return buttons[position]


def recolour(game: Game, position: int, colour: str) -> OwnButton:
    button = _own_row(game)[position]
    button.colour = colour
    return button


def remove(game: Game, position: int) -> OwnButton:
    return _own_row(game).pop(position)


def move(game: Game, position: int, place: int) -> OwnButton:
    """`place` counts from 1, as players do."""
    buttons = _own_row(game)
    if not 1 <= place <= len(buttons):
        raise Refusal(f"Give a place from 1 to {len(buttons)}.")
    buttons.insert(place - 1, buttons.pop(position))
    return buttons[place - 1]


def clear(game: Game) -> None:
    _own_appearance(game).buttons = []


def reset(game: Game) -> None:
    _own_appearance(game).buttons = None


def _own_appearance(game: Game) -> Appearance:
    """A visitor has a titler, but only a character has buttons of its own."""
    worn_sheet(game)
    return own_appearance(game)


def _own_row(game: Game) -> list[OwnButton]:
    _own_appearance(game).buttons = buttons = row(game)
    return buttons


def _free_label(label: str, others: list[OwnButton]) -> str:
    label = checked(label, "label", LABEL_BYTES)
    if len(label.encode()) > LABEL_BYTES:
        raise Refusal(f"That label is too long. “{shortened(label, LABEL_BYTES)}” would fit.", field="label")
    if any(label_key(each.label) == label_key(label) for each in others):
        raise Refusal(f"You already have a button called “{label}”.", field="label")
    return label
