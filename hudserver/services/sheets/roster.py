"""Finding characters: the one that a player means, and lists for staff."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from hudserver.errors import NotFound, Refusal
from hudserver.rules.character import Character
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar
from hudserver.services.codes import avatar_key
from hudserver.services.documents import AVATAR, CHARACTER, NPCS, ROSTER, member_id, roster_member
from hudserver.services.game import Game
from hudserver.text import NAME_LENGTH, one_line, shortened

MOST_CANDIDATES = 8
_MOST_NPCS_OFFERED = 50
_MOST_COMPARED = 200
_SEARCH_BATCH = 2000
_BY_ID = re.compile("=([0-9a-z]{10})")


MOST_NPCS = 300


def npcs_in_play(game: Game) -> list[Sheet]:
    return browse(game, [member_id(each) for each in game.tx.members(NPCS, limit=MOST_NPCS)])


class Ambiguous(Refusal):
    pass


def reference(sheet: Sheet) -> str:
    """A WHO that can only mean this character, for the commands behind menu buttons."""
    return f"={sheet.id}"


def find_who(game: Game, typed: str, preferring: Callable[[Sheet], bool] | None = None) -> Sheet | None:
    """An avatar key, a username, a character's name or its start, in that order.

    It usually finds only a living character, or the one that an avatar is playing. Characters that pass
    `preferring` come before those, and are found even if they are dead or not being played.
    """
    if by_id := _BY_ID.fullmatch(typed):
        return game.sheet(by_id[1])
    if avatar := find_avatar(game, typed):
        theirs = list(filter(preferring, browse(game, avatar.characters))) if preferring else []
        if theirs and all(each.id != avatar.active for each in theirs):
            return _only_one(game, typed, theirs)
        if sheet := game.sheet_of(avatar.key):
            return sheet
        raise NotFound(f"{avatar.label} has no character yet.")
    if avatar_key(typed):
        raise NotFound("That avatar has no character yet.")
    name = fold(one_line(typed))
    for prefix in (f"{name}\t", name) if name else ():
        preferred = filter(preferring, map(game.listed, _named(game, prefix))) if preferring else ()
        for candidates in (preferred, map(game.listed, _living(game, prefix))):
            if found := list(islice(candidates, MOST_CANDIDATES + 1)):
                return _only_one(game, typed, found)
    return None


def _only_one(game: Game, typed: str, found: list[Sheet]) -> Sheet:
    if len(found) == 1:
        return game.sheet(found[0].id)
    names = [_told_apart(game, sheet, found) for sheet in found[:MOST_CANDIDATES]]
    names += ["others"] if len(found) > MOST_CANDIDATES else []
    raise Ambiguous(f"“{typed}” could be {listed(names, 'or')}. Give more of the name, or the username.")


def need_who(game: Game, typed: str, preferring: Callable[[Sheet], bool] | None = None) -> Sheet:
    sheet = find_who(game, typed, preferring)
    if sheet is None:
        alike = islice(_living(game, fold(one_line(typed))[:1]), _MOST_COMPARED)
        hint = did_you_mean(typed, [fold(each.name) for each in alike])
        raise NotFound(f"No player or character here is called “{shortened(typed, NAME_LENGTH)}”.{hint}")
    return sheet


def is_taken(game: Game, name: str) -> bool:
    """Whether a character who is in play, or awaits approval, has exactly this name."""
    return any(_living(game, f"{fold(name)}\t"))


def nearby(game: Game) -> list[Sheet]:
    """The characters being played in chat range, other than the actor's."""
    sheets = (game.sheet_of(avatar) for avatar in game.near if avatar != game.actor.avatar)
    return [sheet for sheet in sheets if sheet]


def within_reach(game: Game) -> list[Sheet]:
    """Whom a menu offers: the players nearby, then the NPCs in the actor's scene and, for a GM, other NPCs.

    The NPCs are for showing only.
    """
    sheet = game.playing()
    ids = hooks.company_of(game, sheet) if sheet else []
    if game.role >= Role.GM:
        ids += map(member_id, game.tx.members(NPCS, limit=_MOST_NPCS_OFFERED))
    others = browse(game, [each for each in dict.fromkeys(ids) if each != game.playing_id])
    return nearby(game) + [each for each in others if not each.avatar and each.character.status == "active"]


def read_sheet(game: Game, character_id: str) -> Sheet:
    """A sheet, for its owner or for staff."""
    if game.actor.avatar is None or character_id not in game.me.characters:
        game.require(Role.GM)
    return game.sheet(character_id)


def browse(game: Game, ids: list[str]) -> list[Sheet]:
    """Sheets as they stand now, for showing only: nothing that is done to them is saved."""
    return [game.listed(character) for character in game.tx.browse(CHARACTER, ids)]


def search(
    game: Game,
    *,
    avatar: str | None = None,
    text: str = "",
    after: str = "",
    limit: int = 50,
    index: str = ROSTER,
) -> tuple[list[Sheet], str | None]:
    """A page in name order, and the `after` of the next. `text` is part of a name, or a username."""
    game.require(Role.GM)
    wanted = fold(one_line(text))
    if avatar:
        members = [m for m in _members_of(game, avatar) if m > after and wanted in m.partition("\t")[0]]
    elif wanted:
        owner = find_avatar(game, text)
        members = _scan(game, index, wanted, set(owner.characters if owner else ()), after, limit + 1)
    else:
        members = game.tx.members(index, after=after, limit=limit + 1)
    page = members[:limit]
    return browse(game, [member_id(member) for member in page]), page[-1] if len(members) > limit else None


def _living(game: Game, prefix: str) -> Iterator[Character]:
    """The living whose names start with `prefix`. Apply any limit afterwards, as the index holds the dead too."""
    return (each for each in _named(game, prefix) if each.status in ("active", "pending"))


def _named(game: Game, prefix: str) -> Iterator[Character]:
    for members in game.tx.member_pages(ROSTER, prefix=prefix):
        yield from game.tx.browse(CHARACTER, [member_id(member) for member in members])


def _members_of(game: Game, avatar: str) -> list[str]:
    record = game.tx.get(AVATAR, avatar)
    return sorted(
        roster_member(each) for each in game.tx.browse(CHARACTER, record.characters if record else [])
    )


def _scan(game: Game, index: str, wanted: str, also: set[str], after: str, limit: int) -> list[str]:
    found: list[str] = []
    while len(found) < limit and (batch := game.tx.members(index, after=after, limit=_SEARCH_BATCH)):
        found += [m for m in batch if wanted in m.partition("\t")[0] or member_id(m) in also]
        after = batch[-1]
    return found


def _told_apart(game: Game, sheet: Sheet, among: list[Sheet]) -> str:
    owner = game.tx.get(AVATAR, sheet.avatar) if sheet.avatar else None
    twins = [other for other in among if (other.name, other.avatar) == (sheet.name, sheet.avatar)]
    return f"{sheet.name} ({owner.label if owner and len(twins) == 1 else reference(sheet)})"


def require_helpable(game: Game, sheet: Sheet, target: Sheet) -> None:
    """For using an item or ability on someone else."""
    if target.avatar and target.avatar == sheet.avatar:
        raise Refusal("Nothing can pass between two characters of one avatar.")
    if sheet.avatar is None:
        game.require_impartial(target)
    if target.avatar and target.avatar not in game.near:
        raise Refusal(f"{target.name} is not in chat range.")
