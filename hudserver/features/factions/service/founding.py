"""GMs found factions, change them and disband them. A ruleset's own are changed with house rules."""

from collections.abc import Sequence

from hudserver.errors import Forbidden, Refusal
from hudserver.features.factions.rules import OFFICE, Rank, level_among
from hudserver.features.factions.service import belonging, directory
from hudserver.features.factions.service.directory import FOUNDED, NAME_LENGTH, FactionRecord, plain_name
from hudserver.rules.character import Trait
from hudserver.rules.names import fold, key_of
from hudserver.rules.sheet import Sheet
from hudserver.services.actor import Role
from hudserver.services.documents import COMMUNITY_ID
from hudserver.services.game import Game
from hudserver.store.events import Event
from hudserver.text import checked, quoted

MOST_FACTIONS = 100
MOST_RANKS = 30
MOST_NAME_WORDS = 6
# These already mean something where a faction can be named.
_RESERVED = ("near", "scene", "everyone", "everybody", "faction", "none", "except", "freelance")


def create(game: Game, name: str, ranks: Sequence[str] = (), *, open: bool = False) -> Event:
    game.require(Role.GM)
    if len(directory.founded(game)) >= MOST_FACTIONS:
        raise Refusal(f"GMs can make at most {MOST_FACTIONS} factions. Disband one first.", field="name")
    name = _checked_name(game, name)
    faction = FactionRecord(key_of(plain_name(name)), name, _checked_ranks(ranks), open)
    _check_widening(game, faction, by_rank=False)
    game.tx.put(FOUNDED, COMMUNITY_ID, [*directory.founded(game), faction])
    return _record(game, f"founds the faction {quoted(name)}", faction)


def change(
    game: Game,
    faction: FactionRecord,
    *,
    name: str | None = None,
    ranks: Sequence[str] | None = None,
    open: bool | None = None,
) -> Event:
    """What is not given stays as it is. Members keep up with a new name or new ranks, in the same event."""
    require_founded(game, faction)
    old_name, old_ranks = faction.label, faction.ranks
    new_name = old_name if name is None else _checked_name(game, name, faction)
    new_ranks = old_ranks if ranks is None else _checked_ranks(ranks)
    said = [f"it is now called {quoted(new_name)}"] if new_name != old_name else []
    if new_ranks != old_ranks:
        said.append(f"its ranks are {', '.join(quoted(each.label) for each in new_ranks) or 'gone'}")
    sheets = _everyone_in(game, faction) if said else []
    # Ranks that are only added at the top leave everyone where they were.
    if _folded(new_ranks)[: len(old_ranks)] != _folded(old_ranks):
        _require_no_own_rise(game, sheets, old_ranks, new_ranks)
        _check_widening(game, faction, by_rank=True)
    if open and not faction.open:
        _check_widening(game, faction, by_rank=False)
    if open not in (None, faction.open):
        faction.open = bool(open)
        said.append("anyone may join" if open else "joining takes an invitation")
    if not said:
        raise Refusal(f"That would leave {quoted(old_name)} as it is.")
    faction.label, faction.ranks = new_name, new_ranks
    for sheet in sheets:
        character = sheet.character
        character.profile["faction"] = new_name
        if OFFICE in character.traits:
            character.traits[OFFICE] = Trait(OFFICE, new_name)
        if rank := _rank_after(sheet, old_ranks, new_ranks):
            character.profile["rank"] = rank
        else:
            character.profile.pop("rank", None)
    return _record(game, f"changes the faction {quoted(old_name)}: {'; '.join(said)}", faction)


def disband(game: Game, faction: FactionRecord) -> Event:
    require_founded(game, faction)
    for sheet in _everyone_in(game, faction):
        belonging.strip(sheet)
    game.tx.put(FOUNDED, COMMUNITY_ID, [each for each in directory.founded(game) if each.key != faction.key])
    return _record(game, f"disbands the faction {quoted(faction.label)}", faction)


def require_founded(game: Game, faction: FactionRecord) -> None:
    game.require(Role.GM)
    if faction.from_rules:
        raise Refusal(f"{faction.label} is part of the rules. An admin can change it with house rules.")


def ranks_in(typed: str) -> list[str]:
    """A list as people type one: with commas, semicolons or a line each."""
    lines = typed.replace(",", "\n").replace(";", "\n").splitlines()
    return [each.strip() for each in lines if each.strip()]


def _check_widening(game: Game, faction: FactionRecord, *, by_rank: bool) -> None:
    for check in directory.before_widening:
        check(game, faction.key, by_rank)


def _require_no_own_rise(game: Game, sheets: list[Sheet], old: list[Rank], new: list[Rank]) -> None:
    """A character rises if it gets a higher place, or if a rank that was above it no longer is."""
    for sheet in () if game.settings.staff_favour_self else filter(game.owns, sheets):
        was, rank = level_among(old, sheet), fold(_rank_after(sheet, old, new))
        now = _folded(new).index(rank) if rank else -1
        if now > was or set(_folded(old)[was + 1 :]) & set(_folded(new)[: now + 1]):
            raise Forbidden(f"That would raise {sheet.name}, who is your own character. Ask another GM.")


def _folded(ranks: list[Rank]) -> list[str]:
    return [fold(each.label) for each in ranks]


def _rank_after(sheet: Sheet, old: list[Rank], new: list[Rank]) -> str:
    """A rank that has gone was renamed if the list is as long as before and a new name stands in its place."""
    if (kept := level_among(new, sheet)) >= 0:
        return new[kept].label
    held = level_among(old, sheet)
    renamed = held >= 0 and len(old) == len(new) and fold(new[held].label) not in {fold(e.label) for e in old}
    return new[held].label if renamed else ""


def _everyone_in(game: Game, faction: FactionRecord) -> list[Sheet]:
    ids = [character.id for each, character in directory.enrolled(game) if each.key == faction.key]
    sheets = map(game.sheet, ids)
    return [each for each in sheets if each.character.profile.get("faction") == faction.in_profile]


def _checked_name(game: Game, name: str, own: FactionRecord | None = None) -> str:
    name = checked(name, "name", NAME_LENGTH).rstrip(",:")
    plain = plain_name(name)
    if not plain[:1].isalnum() or not any(map(str.isalpha, plain)) or "/" in plain:
        message = "The name must start with a letter or digit, have a letter in it, and have no slash."
        raise Refusal(message, field="name")
    if len(name.split()) > MOST_NAME_WORDS:
        raise Refusal(f"The name can have at most {MOST_NAME_WORDS} words.", field="name")
    if plain in _RESERVED:
        raise Refusal(
            f"{quoted(name)} already means something in commands. Choose another name.", field="name"
        )
    if (taken := directory.find(game, name)) and taken is not own:
        raise Refusal(f"That name already stands for the faction {quoted(taken.label)}.", field="name")
    return name


def _checked_ranks(labels: Sequence[str]) -> list[Rank]:
    if len(labels) > MOST_RANKS:
        raise Refusal(f"A faction can have at most {MOST_RANKS} ranks.", field="ranks")
    ranks = [Rank(label=checked(each, "name of a rank", NAME_LENGTH)) for each in labels]
    if len({fold(each.label) for each in ranks} - {""}) < len(ranks):
        raise Refusal("Each rank needs a name of its own.", field="ranks")
    return ranks


def _record(game: Game, deed: str, faction: FactionRecord) -> Event:
    text = f"{game.actor_name} {deed}"
    return game.record("faction", text, visibility="private", facts={"faction": faction.key})
