"""One request from a HUD, and what the HUD says about itself."""

from collections.abc import Sequence

import msgspec

from hudserver.services.earshot import Place

# From this version on, a HUD speaks under a character's name, and looks around only when it is asked to.
SPEAKING_VERSION = 2


class Message(msgspec.Struct, frozen=True):
    """Already known to be from its avatar. docs/developers/protocol.md describes each field.

    A field is None where the HUD did not send it.
    """

    text: str
    typed: bool = False
    near: Sequence[str] | None = ()
    avatar_name: str = ""
    hud_version: int = 0
    hud_name: str = ""
    place: Place | None = None
    free_bytes: int | None = None
    boxes: int | None = None
    row: str = ""
    open_menu: str | None = None
    # Whether the wearer has clicked the HUD or typed a command since that menu opened.
    moved_on: bool = False
    # The lines said on the speech channel since the script was last reset.
    posts: int | None = None
    # From the grid's headers, or empty. The region's name is known even where `place` is not.
    hud_key: str = ""
    region_name: str = ""
    # The network address that the request came from.
    address: str = ""

    @property
    def speaks(self) -> bool:
        return self.hud_version >= SPEAKING_VERSION
