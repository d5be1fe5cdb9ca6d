"""How far local chat carries, and so who has already heard a line."""

import math
from typing import Literal

import msgspec

from hudserver.errors import HudError

Volume = Literal["whisper", "say", "shout"]

RANGE_METRES: dict[Volume, int] = {"whisper": 10, "say": 20, "shout": 100}
MOST_NEAR = 100


class NearUnknown(HudError):
    """The action depends on who is in chat range. It is run again once the HUD has looked."""


class Place(msgspec.Struct, frozen=True, array_like=True):
    region: str
    position: tuple[float, float, float]


def region_name(header: str) -> str:
    """The grid writes a region as “Name (256000, 256000)”."""
    return (header.rpartition(" (")[0] or header)[:100]


class Said(msgspec.Struct, frozen=True, array_like=True):
    """Where a line was said, and how loudly."""

    place: Place
    volume: Volume

    def reaches(self, place: Place) -> bool:
        metres = math.dist(self.place.position, place.position)
        return place.region == self.place.region and metres <= RANGE_METRES[self.volume]
