"""Who may read a sheet: its player and staff always, and others where its player allows."""

import re

from hudserver.errors import NotFound, Refusal
from hudserver.rules.sheet import Sheet
from hudserver.services import history, personal_data
from hudserver.services.actor import Role
from hudserver.services.documents import CHARACTER
from hudserver.services.event_kinds import event_kind
from hudserver.services.game import Game
from hudserver.store.documents import Kind
from hudserver.store.events import Event
from hudserver.store.log import NEWEST, EventFilter

PRIVATE, PLAYERS, ANYONE = "private", "players", "anyone"
AUDIENCES = {
    PRIVATE: "its player and staff alone",
    PLAYERS: "this community's players",
    ANYONE: "anyone with the link",
}

_ID = re.compile("[0-9a-z]{10}")

# By character, for those that are not private: a key of AUDIENCES.
AUDIENCE = personal_data.owned(Kind("sheet_audience", str), "character", exported_as="shared_with")


event_kind("share", undo=None)


def audience(game: Game, character_id: str) -> str:
    return game.tx.get(AUDIENCE, character_id) or PRIVATE


def is_insider(game: Game, character_id: str) -> bool:
    return game.role >= Role.GM or _is_own(game, character_id)


def read(game: Game, character_id: str) -> Sheet:
    """A sheet that one may not see gets the same answer as a missing one."""
    character = game.tx.get(CHARACTER, character_id) if _ID.fullmatch(character_id) else None
    # Until it is approved, a sheet can carry a GM's note to its player.
    shared = character and character.status != "pending" and _in_audience(game, character_id)
    if character is None or not (shared or is_insider(game, character_id)):
        raise NotFound(
            "There is no such sheet that you can see. "
            "To read a private one, ask its player to share it. Anyone with the GM role can read it.",
            field="character",
        )
    if not shared and not _is_own(game, character_id):
        game.require(Role.GM)
    return game.sheet(character_id)


def events(game: Game, character_id: str, limit: int, before: int = NEWEST) -> tuple[list[Event], int | None]:
    """A page of a sheet's history. Sharing a sheet shares only what was public already."""
    wanted = EventFilter(character=read(game, character_id).id)
    if is_insider(game, character_id):
        return history.events(game, wanted, limit, before, screened=_is_own(game, character_id))
    return game.log.page(wanted, limit, before, lambda event: event.visibility == "public")


def share(game: Game, sheet: Sheet, wanted: str) -> Event:
    game.require_control(sheet)
    if wanted not in AUDIENCES:
        raise Refusal("Choose private, players or anyone.", field="audience")
    if wanted == audience(game, sheet.id):
        raise Refusal(f"{sheet.name}'s sheet is already for {AUDIENCES[wanted]}.", field="audience")
    if wanted == PRIVATE:
        game.tx.delete(AUDIENCE, sheet.id)
    else:
        game.tx.put(AUDIENCE, sheet.id, wanted)
    text = f"{sheet.name}'s sheet is now for {AUDIENCES[wanted]}"
    return game.record("share", text, about=[sheet], visibility="private", facts={"audience": wanted})


def url(game: Game, sheet: Sheet) -> str:
    return f"{game.public_url}/c/{game.community.id}/characters/{sheet.id}"


def _is_own(game: Game, character_id: str) -> bool:
    return game.actor.avatar is not None and character_id in game.me.characters


def _in_audience(game: Game, character_id: str) -> bool:
    allowed = audience(game, character_id)
    return allowed == ANYONE or (allowed == PLAYERS and game.actor.avatar is not None)
