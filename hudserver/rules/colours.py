"""Colours as players name them."""

import re
from functools import lru_cache

from hudserver.errors import Refusal
from hudserver.rules.names import did_you_mean, fold

COLOURS = {
    "white": "#ffffff",
    "red": "#ff4136",
    "orange": "#ff851b",
    "yellow": "#ffdc00",
    "green": "#2ecc40",
    "cyan": "#40e0ff",
    "blue": "#3d7fd9",
    "purple": "#a66bff",
    "pink": "#ff8fc7",
    "grey": "#aaaaaa",
    "black": "#000000",
    "brown": "#a5683a",
    "gold": "#d4af37",
    "silver": "#d0d0d0",
    "lime": "#a4ff3d",
    "teal": "#2a9d8f",
    "navy": "#1f3a7a",
    "magenta": "#f012be",
}
_OTHER_NAMES = {"gray": "grey", "violet": "purple", "aqua": "cyan"}
_HEX = re.compile(r"(?:#|0x)? ?([0-9a-f]{6}|[0-9a-f]{3})")


def colour_of(typed: str) -> str:
    """“#ff8800” from a name, “#FF8800”, “ff8800” or “#f80”."""
    name = fold(typed[:40])
    if colour := COLOURS.get(_OTHER_NAMES.get(name, name)):
        return colour
    if found := _HEX.fullmatch(name):
        return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])
    raise Refusal(
        f"“{typed[:40]}” is not a colour.{did_you_mean(name, COLOURS)} "
        "Give a name, such as red, or hex digits, such as FF8800.",
        field="colour",
    )


def colour_name(colour: str) -> str:
    return next((name for name, each in COLOURS.items() if each == colour), colour[1:].upper())


@lru_cache(maxsize=256)
def colour_vector(colour: str) -> str:
    """“#ff8000” as LSL writes it."""
    return "<" + ",".join(f"{channel / 255:.2f}" for channel in bytes.fromhex(colour[1:])) + ">"
