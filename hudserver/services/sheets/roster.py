"""Finding characters: the one that a player means, and lists for staff."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice, tee

from hudserver.errors import NotFound, Refusal
from hudserver.rules.character import Character
from hudserver.rules.names import did_you_mean, fold, listed
from hudserver.rules.sheet import Sheet
from hudserver.services import hooks
from hudserver.services.actor import Role
from hudserver.services.avatars import find_avatar, key_in, username_of
from hudserver.services.documents import AVATAR, CHARACTER, NPCS, ROSTER, Avatar, member_id, roster_member
from hudserver.services.game import Game
from hudserver.services.sheets import loose_names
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
    """An avatar key or a link to one, a username, a character's name or its start.

    It usually finds only a living character, or the one that an avatar is playing. Characters that pass
    `preferring` come before those, and are found even if they are dead or not being played.
    """
    if by_id := _BY_ID.fullmatch(typed):
        return game.sheet(by_id[1])
    if avatar := find_player(game, typed, preferring):
        theirs = list(filter(preferring, browse(game, avatar.characters))) if preferring else []
        if theirs and all(each.id != avatar.active for each in theirs):
            return _only_one(game, typed, theirs)
        if sheet := game.sheet_of(avatar.key):
            return sheet
        raise NotFound(f"{avatar.label} has no character yet.")
    if key_in(typed):
        raise NotFound("That avatar has no character yet.")
    for named in _closest_first(game, one_line(typed)):
        sheets: Iterator[Sheet] = map(game.listed, named)
        if preferring:
            sheets, again = tee(sheets)
            if found := list(islice(filter(preferring, again), MOST_CANDIDATES + 1)):
                return _only_one(game, typed, found)
        if found := list(
            islice((each for each in sheets if _is_living(each.character)), MOST_CANDIDATES + 1)
        ):
            return _only_one(game, typed, found)
    return None


def find_player(game: Game, typed: str, preferring: Callable[[Sheet], bool] | None = None) -> Avatar | None:
    """By key, link or username. A username that is also the name of someone else's character is refused."""
    avatar = find_avatar(game, typed)
    if avatar is None or key_in(typed):
        return avatar
    named = (
        game.listed(each) for each in _named(game, f"{fold(one_line(typed))}\t") if each.avatar != avatar.key
    )
    rivals = [each for each in named if _is_living(each.character) or (preferring and preferring(each))]
    if not rivals:
        return avatar
    theirs = browse(game, [avatar.active] if avatar.active else [])
    playing = f", who plays {theirs[0].name}" if theirs else ""
    choices = [f"the avatar {avatar.label}{playing} (type @{username_of(avatar.name)})"]
    for each in rivals[:MOST_CANDIDATES]:
        owner = game.tx.get(AVATAR, each.avatar) if each.avatar else None
        whose = f"{owner.label}'s character" if owner else "the character"
        choices.append(f"{whose} {each.name} (type {reference(each)})")
    raise Ambiguous(f"“{typed}” could be {listed(choices, 'or')}.")


def _closest_first(game: Game, typed: str) -> Iterator[Iterable[Character]]:
    """Those with exactly this name, then with this name but for its ornaments, then whose name it starts."""
    name, bare = fold(typed), loose_names.as_typed(typed)
    if not name:
        return
    yield _named(game, f"{name}\t")
    loose = loose_names.starting(game, bare) if bare else []
    yield _characters(game, [each for each in loose if bare in loose_names.forms_of(each)])
    # Ornaments that were typed tell names apart: "★Lu" is not the start of "Lucy" while there is a "★Luna".
    if name != bare:
        yield _named(game, name)
    yield _characters(game, loose)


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
    also: Collection[str] = (),
) -> tuple[list[Sheet], str | None]:
    """A page in name order, and the `after` of the next. `text` is part of a name, or a username.

    `also` has the ids of further characters that count as matching the text.
    """
    game.require(Role.GM)
    wanted = fold(one_line(text))
    if avatar:
        bare = loose_names.bare(wanted)
        members = [m for m in _members_of(game, avatar) if m > after and _has_in_name(m, wanted, bare)]
    elif wanted:
        owner = find_avatar(game, text)
        members = _scan(game, index, wanted, {*also, *(owner.characters if owner else ())}, after, limit + 1)
    else:
        members = game.tx.members(index, after=after, limit=limit + 1)
    page = members[:limit]
    return browse(game, [member_id(member) for member in page]), page[-1] if len(members) > limit else None


def _is_living(character: Character) -> bool:
    return character.status in ("active", "pending")


def _living(game: Game, prefix: str) -> Iterator[Character]:
    """The roster keeps the dead and the retired too, so a limit must be applied to what this gives."""
    return filter(_is_living, _named(game, prefix))


def _named(game: Game, prefix: str) -> Iterator[Character]:
    for members in game.tx.member_pages(ROSTER, prefix=prefix):
        yield from _characters(game, members)


def _characters(game: Game, members: list[str]) -> Iterator[Character]:
    for start in range(0, len(members), _MOST_COMPARED):
        yield from game.tx.browse(
            CHARACTER, [member_id(each) for each in members[start : start + _MOST_COMPARED]]
        )


def _has_in_name(member: str, wanted: str, bare: str) -> bool:
    name = member.partition("\t")[0]
    return wanted in name or bool(bare and any(bare in form for form in loose_names.forms(name)))


def _members_of(game: Game, avatar: str) -> list[str]:
    record = game.tx.get(AVATAR, avatar)
    return sorted(
        roster_member(each) for each in game.tx.browse(CHARACTER, record.characters if record else [])
    )


def _scan(game: Game, index: str, wanted: str, also: set[str], after: str, limit: int) -> list[str]:
    found: list[str] = []
    bare = loose_names.bare(wanted)
    while len(found) < limit and (batch := game.tx.members(index, after=after, limit=_SEARCH_BATCH)):
        found += [m for m in batch if _has_in_name(m, wanted, bare) or member_id(m) in also]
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
