"""The least free memory that a community's HUDs have reported. A script that runs out stops for good."""

import msgspec

from hudserver.services import personal_data
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.game import Game
from hudserver.services.hosting.hud_script import shipped_version
from hudserver.store.documents import Kind

# Second Life's allowance. A HUD reports no more than this, though OpenSim allows far more.
SCRIPT_BYTES = 65_536
SAFE_BYTES = 4_000
_ADVICE = "A HUD that runs out stops working. Hand out the server's script unchanged, saved with Mono ticked."


class Lowest(msgspec.Struct):
    version: int
    free_bytes: int

    @property
    def advice(self) -> str:
        return _ADVICE if self.free_bytes < SAFE_BYTES else ""

    @property
    def told(self) -> str:
        if self.free_bytes >= SCRIPT_BYTES:
            return f"Every HUD has reported at least {SCRIPT_BYTES:,} bytes of free memory, as is usual in OpenSim."
        return (
            f"The least free memory that a HUD has reported is {self.free_bytes:,} of {SCRIPT_BYTES:,} bytes."
        )


_LOWEST = personal_data.impersonal(Kind("hud_memory", Lowest))


def note(game: Game, version: int, free_bytes: int) -> None:
    known = lowest(game)
    if version == shipped_version() and (known is None or free_bytes < known.free_bytes):
        game.tx.put(_LOWEST, COMMUNITY_ID, Lowest(version, free_bytes))


def lowest(game: Game) -> Lowest | None:
    """For the HUD that this server hands out: an older one's figure says nothing about it."""
    known = game.tx.get(_LOWEST, COMMUNITY_ID)
    return known if known and known.version == shipped_version() else None
