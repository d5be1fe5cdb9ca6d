"""Characters as staff look at them: with a bounded amount of reading, and without opening a sheet."""

from collections.abc import Iterable

from hudserver.errors import NotFound
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.documents import AVATAR, ROSTER, member_id, roster_member
from hudserver.services.game import Game
from hudserver.services.sheets import loose_names, roster
from hudserver.text import one_line

MOST_NAMES_SCANNED = 4000


def scans_names(game: Game) -> bool:
    """Whether a search finds any part of a name. In a larger roster it finds only the start."""
    return game.tx.count(ROSTER) <= MOST_NAMES_SCANNED


def search(game: Game, text: str, after: str, limit: int) -> tuple[list[Sheet], str | None]:
    """As `roster.search`, at a cost that stops growing with the roster."""
    game.require(Role.GM)
    start = fold(one_line(text))
    if not start or scans_names(game):
        return roster.search(game, text=text, after=after, limit=limit)
    owner = find_avatar(game, text)
    theirs = {
        roster_member(each.character) for each in roster.browse(game, owner.characters if owner else [])
    }
    named = game.tx.members(ROSTER, prefix=start, after=after, limit=limit + 1)
    if bare := loose_names.bare(start):
        named += loose_names.starting(game, bare, ornamented_only=True)
    members = sorted(each for each in theirs.union(named) if each > after)
    sheets = roster.browse(game, [member_id(each) for each in members[:limit]])
    return sheets, members[limit - 1] if len(members) > limit else None


def look_at(game: Game, character_id: str) -> Sheet:
    game.require(Role.GM)
    for sheet in roster.browse(game, [character_id]):
        return sheet
    raise NotFound("There is no such character.", field="character")


def avatar_names(game: Game, keys: Iterable[str | None]) -> dict[str, str]:
    game.require(Role.GM)
    return {each.key: each.label for each in game.tx.browse(AVATAR, sorted({key for key in keys if key}))}
