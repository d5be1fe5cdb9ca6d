"""How a community presents itself on its pages: its name, its words, its logo and its colour."""

from hashlib import sha256

import msgspec

from hudserver.errors import NotFound
from hudserver.rules.colours import colour_of
from hudserver.services import personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.services.pictures import checked_picture
from hudserver.store.documents import Kind
from hudserver.text import NAME_LENGTH, checked, checked_paragraphs

LINE_LENGTH = 160
ABOUT_LENGTH = 2000


class Look(msgspec.Struct, omit_defaults=True):
    name: str = ""
    line: str = ""
    about: str = ""
    # As “#ff8800”.
    colour: str = ""
    # Goes in the logo's address, so that browsers fetch a new one. Empty where there is no logo.
    logo_digest: str = ""


LOOK = personal_data.impersonal(Kind("community_look", Look))
# Apart from the look, which every page reads.
LOGO = personal_data.impersonal(Kind("logo", bytes))

_CHANGED = event_kind("look", undo=None)


def look_of(game: Game) -> Look:
    return game.tx.get(LOOK, COMMUNITY_ID) or Look()


def logo_of(game: Game) -> tuple[bytes, str]:
    """The picture and its media type. It is checked again, since it may have come in an imported file."""
    data = game.tx.get(LOGO, COMMUNITY_ID)
    if not data:
        raise NotFound("This community has no logo.")
    return data, checked_picture(data, "logo").media_type


def change(game: Game, *, name: str, line: str, about: str, colour: str, logo: bytes | None = None) -> bool:
    """Says whether anything changed. A `logo` of None keeps the present one, and an empty one removes it."""
    game.require(Role.ADMIN)
    before = look_of(game)
    after = Look(
        checked(name, "name", NAME_LENGTH, required=False),
        checked(line, "line", LINE_LENGTH, required=False),
        checked_paragraphs(about, "description", ABOUT_LENGTH, required=False),
        colour_of(colour.strip()) if colour.strip() else "",
        before.logo_digest,
    )
    if logo:
        checked_picture(logo, "logo")
        after.logo_digest = sha256(logo).hexdigest()[:16]
        game.tx.put(LOGO, COMMUNITY_ID, logo)
    elif logo is not None and before.logo_digest:
        after.logo_digest = ""
        game.tx.delete(LOGO, COMMUNITY_ID)
    if after == before:
        return False
    game.tx.put(LOOK, COMMUNITY_ID, after)
    game.record(_CHANGED, f"{game.actor_name} changes the community's look", visibility="staff")
    return True
