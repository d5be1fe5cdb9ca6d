"""A character as it is stored. Numbers that follow from these are worked out by `Sheet`."""

from typing import Literal

import msgspec

Status = Literal["pending", "active", "retired", "dead"]
# The condition of a pending character that a GM has returned to its player.
SENT_BACK = "sent_back"


class Item(msgspec.Struct, omit_defaults=True):
    """Something owned. `kind` is its key in the catalogue."""

    kind: str
    count: int = 1
    equipped: bool = False
    wear: int = 0
    shots_fired: int = 0
    mods: list[str] = []


class Trait(msgspec.Struct, omit_defaults=True):
    """Something that a character is or knows: a background, certification, achievement or ability."""

    kind: str
    name: str
    text: str = ""
    modifiers: dict[str, int] = {}
    tags: list[str] = []
    details: dict[str, int | str] = {}


class Condition(msgspec.Struct, omit_defaults=True):
    """A passing state or a timer, which belongs to the mechanic that set it."""

    since: int = 0
    until: int = 0
    modifiers: dict[str, int] = {}
    details: dict[str, int | str | list[int]] = {}


class Cut(msgspec.Struct, array_like=True, frozen=True):
    """The points that a change of rules took from a pool, and the maximum that those rules left it."""

    points: int
    maximum: int


class Character(msgspec.Struct, omit_defaults=True):
    id: str
    name: str
    avatar: str | None = None
    status: Status = "active"
    revision: int = 1
    values: dict[str, int] = {}
    profile: dict[str, str] = {}
    items: dict[str, Item] = {}
    traits: dict[str, Trait] = {}
    conditions: dict[str, Condition] = {}
    # Where the character is, rather than what it is. Changes to these are not events.
    scene: str | None = None
    # The id of the fight that it is standing in.
    fight: str | None = None
    # By pool. Only a reminder of what is owed: the taking and the giving back are events.
    cuts: dict[str, Cut] = {}
