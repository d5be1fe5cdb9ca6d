"""Laying the HUD's boxes out: the bar that carries the status, and a row of buttons under it."""

import hashlib
import unicodedata
from collections.abc import Iterator, Sequence

from hudserver.commands.reply import line
from hudserver.rules.colours import colour_vector
from hudserver.services.sheets.appearance import OwnButton

# Sizes are fractions of the screen's height. At 768 pixels, a letter of hover text is this wide.
_LETTER = 0.1 / 11
_LEAST_LETTERS = 11
_GAP = 0.005
# Text floats above a box by its Z size. Tipped over so that Z is the thin side, a box wears its label.
_TIPPED = "<0,0.707107,0,0.707107>"
_UPRIGHT = "<0,0,0,1>"
_BLACK, _WHITE = "<0,0,0>", "<1,1,1>"


def layout(buttons: Sequence[OwnButton], boxes: int, shown: str) -> list[str]:
    """The reply lines for a HUD of so many boxes, or none if `shown` names this very layout."""
    # An object of one box numbers it 0.
    lines = [line("box", int(boxes > 1), "menu", "<0.01,0.16,0.04>", "<0.15,0.17,0.22>", 1, _UPRIGHT)]
    lines += _buttons(buttons[: boxes - 1])
    # A see-through box still catches clicks, so a spare one shrinks and goes behind the bar.
    lines += [
        line("box", link, "menu", "<0.01,0.01,0.01>", _BLACK, 0, _UPRIGHT, "<0.02,0,0>", _BLACK)
        for link in range(len(lines) + 1, boxes + 1)
    ]
    name = hashlib.blake2b("\n".join(lines).encode(), digest_size=4).hexdigest()
    return [] if name == shown else [*lines, line("row", name)]


def _buttons(buttons: Sequence[OwnButton]) -> Iterator[str]:
    labels = [_in_two_lines(each.label) for each in buttons]
    widths = [max(_LEAST_LETTERS, *map(_letters, label)) * _LETTER for label in labels]
    # On the screen, Y grows to the left.
    left = (sum(widths) + _GAP * (len(widths) - 1)) / 2
    for link, (button, label, width) in enumerate(zip(buttons, labels, widths, strict=True), 2):
        size, place = f"<0.055,{width:.4f},0.01>", f"<0,{left - width / 2:.4f},-0.053>"
        colour, ink = colour_vector(button.colour), _BLACK if _is_pale(button.colour) else _WHITE
        yield line("box", link, button.command, size, colour, 1, _TIPPED, place, ink, *label)
        left -= width + _GAP


def _in_two_lines(label: str) -> list[str]:
    """Broken at the space that leaves it narrowest, unless it fits as it is."""
    if _letters(label) <= _LEAST_LETTERS:
        return [label]
    breaks = [[label[:at], label[at + 1 :]] for at, each in enumerate(label) if each == " "]
    return min(breaks, key=lambda lines: max(map(_letters, lines)), default=[label])


def _letters(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in text)


def _is_pale(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.3 * red + 0.6 * green + 0.1 * blue > 0.6 * 255
