"""How a player wants their character shown: the titler and the HUD's buttons.

None of it is part of the game, so it is kept apart from the character and records no events.
"""

import re
from typing import Literal

import msgspec

from hudserver.errors import Refusal
from hudserver.rules.colours import COLOURS
from hudserver.rules.sheet import Sheet
from hudserver.services import personal_data
from hudserver.services.documents import AVATAR
from hudserver.services.game import Game, NoCharacter
from hudserver.store.documents import Kind
from hudserver.text import checked

TITLE_LENGTH = 60
# Blocks, squares and strokes that a bar could be drawn with.
BAR_LIKE = re.compile("[\u2500-\u25b1\u25fb-\u25fe\u2b1b\u2b1c\u2758-\u275a\U0001f7e5-\U0001f7eb]")

Presence = Literal["ic", "ooc", "afk"]


class OwnButton(msgspec.Struct):
    """`command` is plain text, so under rules that lack it a click is refused as typing it would be."""

    label: str
    command: str
    colour: str


class Appearance(msgspec.Struct, omit_defaults=True):
    title: str = ""
    colour: str = COLOURS["white"]
    presence: Presence = "ic"
    numbers: bool = True
    shown: bool = True
    # None follows the ruleset's.
    buttons: list[OwnButton] | None = None
    open_to_roleplay: bool = False


# By character, or by avatar for a visitor who has none.
APPEARANCE = personal_data.owned(Kind("look", Appearance), "avatar", "character", exported_as="preferences")


def appearance_of(game: Game, character_id: str | None) -> Appearance:
    """For reading only."""
    return (game.tx.get(APPEARANCE, character_id) if character_id else None) or Appearance()


def is_away(game: Game, avatar: str) -> bool:
    record = game.tx.get(AVATAR, avatar)
    return appearance_of(game, (record and record.active) or avatar).presence == "afk"


def worn_sheet(game: Game) -> Sheet:
    """The character that the actor's HUD and titler show, even while a GM acts for another."""
    sheet = game.sheet_of(game.me.key)
    if sheet is None:
        raise NoCharacter
    return sheet


def own_appearance(game: Game) -> Appearance:
    """The actor's own. Changes to it are saved."""
    wearer = game.me.active or game.me.key
    return game.tx.put(APPEARANCE, wearer, appearance_of(game, wearer))


def visitor_appearance(game: Game) -> Appearance | None:
    """None until the actor, while without a character, has chosen something for the titler to show."""
    return game.tx.get(APPEARANCE, game.me.key)


def set_title(game: Game, title: str) -> str:
    title = checked(title, "title", TITLE_LENGTH, required=False)
    if found := BAR_LIKE.search(title):
        raise Refusal(f"A title cannot hold “{found[0]}”, which could pass for part of a bar.", field="title")
    own_appearance(game).title = title
    return title
