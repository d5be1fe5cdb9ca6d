"""Characters as staff look at them: with a bounded amount of reading, and without opening a sheet."""

from collections.abc import Iterable, Mapping

from hudserver.errors import NotFound
from hudserver.rules.names import fold
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar, username_of
from hudserver.services.documents import (
    AVATAR,
    CHARACTER,
    EVERY_AVATAR,
    ROSTER,
    Avatar,
    Suspension,
    member_id,
    roster_member,
)
from hudserver.services.game import Game
from hudserver.services.sheets import loose_names, roster, roster_columns
from hudserver.text import one_line

MOST_NAMES_SCANNED = 4000
MOST_OFFERED = 20


def scans_names(game: Game) -> bool:
    """Whether a search finds any part of a name. In a larger roster it finds only the start."""
    return game.tx.count(ROSTER) <= MOST_NAMES_SCANNED


def search(game: Game, text: str, after: str, limit: int) -> tuple[list[Sheet], str | None]:
    """As `roster.search`, but by part of a username too, and at a cost that stops growing with the roster."""
    game.require(Role.GM)
    start = fold(one_line(text))
    played = played_by(game, text)
    if not start or scans_names(game):
        return roster.search(game, text=text, after=after, limit=limit, also=played)
    theirs = {roster_member(each) for each in game.tx.browse(CHARACTER, played)}
    named = game.tx.members(ROSTER, prefix=start, after=after, limit=limit + 1)
    if bare := loose_names.bare(start):
        named += loose_names.starting(game, bare, ornamented_only=True)
    members = sorted(each for each in theirs.union(named) if each > after)
    sheets = roster.browse(game, [member_id(each) for each in members[:limit]])
    return sheets, members[limit - 1] if len(members) > limit else None


def roster_page(
    game: Game, filters: Mapping[str, str], text: str, after: str, limit: int
) -> tuple[list[Sheet], str | None]:
    """`search`, narrowed by the roster's columns. The page and its CSV both use it, so that they agree."""
    if wanted := roster_columns.narrowing(game, filters):
        return roster_columns.search(game, wanted, text, after, limit, played_by(game, text))
    return search(game, text, after, limit)


def avatars_matching(game: Game, text: str) -> list[Avatar]:
    """Those with this text in their username. Among very many avatars, it takes the whole username or a key."""
    game.require(Role.GM)
    part, whole = username_of(one_line(text)).removeprefix("@"), find_avatar(game, text)
    found = {whole.key: whole} if whole else {}
    if part and game.tx.count(EVERY_AVATAR) <= MOST_NAMES_SCANNED:
        everyone = game.tx.browse(AVATAR, game.tx.members(EVERY_AVATAR, limit=MOST_NAMES_SCANNED))
        found |= {each.key: each for each in everyone if part in username_of(each.name)}
    return sorted(found.values(), key=lambda each: fold(each.label))


def played_by(game: Game, text: str) -> list[str]:
    """The ids of the characters of `avatars_matching`."""
    return [each for avatar in avatars_matching(game, text) for each in avatar.characters] if text else []


def characters_meant(game: Game, text: str) -> list[Sheet]:
    """What the roster's search finds, the retired and the dead too. An id or a whole name leaves the rest out."""
    game.require(Role.GM)
    if by_id := roster.browse(game, [text.lower().removeprefix("=")]):
        return by_id
    owner = find_avatar(game, text)
    named = game.tx.members(ROSTER, prefix=f"{fold(one_line(text))}\t", limit=MOST_OFFERED)
    exact = list(dict.fromkeys([*map(member_id, named), *(owner.characters if owner else ())]))
    return roster.browse(game, exact) or search(game, text, "", MOST_OFFERED)[0]


def players_meant(game: Game, text: str) -> list[tuple[Avatar, list[str]]]:
    """By part of a username or of a character's name. Each comes with the names of its characters."""
    keys = [each.avatar for each in characters_meant(game, text) if each.avatar]
    keys += [each.key for each in avatars_matching(game, text)]
    return [
        (avatar, [each.name for each in game.tx.browse(CHARACTER, avatar.characters)])
        for avatar in game.tx.browse(AVATAR, list(dict.fromkeys(keys))[:MOST_OFFERED])
    ]


def suspensions_of(game: Game, sheets: Iterable[Sheet]) -> dict[str, Suspension]:
    """Those in force on these characters' players, by avatar."""
    game.require(Role.GM)
    avatars = game.tx.browse(AVATAR, sorted({sheet.avatar for sheet in sheets if sheet.avatar}))
    return {each.key: found for each in avatars if (found := each.suspended(game.now))}


def look_at(game: Game, character_id: str) -> Sheet:
    game.require(Role.GM)
    for sheet in roster.browse(game, [character_id]):
        return sheet
    raise NotFound("There is no such character.", field="character")


def avatar_names(game: Game, keys: Iterable[str | None]) -> dict[str, str]:
    game.require(Role.GM)
    return {each.key: each.label for each in game.tx.browse(AVATAR, sorted({key for key in keys if key}))}
