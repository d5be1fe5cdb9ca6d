"""Bringing a stored character under other rules. Nothing lasting that they do not know is touched."""

from collections.abc import Iterable, Iterator

import msgspec

from hudserver.rules.character import Cut
from hudserver.rules.conditions import drop_orphans
from hudserver.rules.ruleset import Ruleset, maximum_of
from hudserver.rules.sheet import Sheet


class Opening(msgspec.Struct, array_like=True, frozen=True):
    """The starting `amount` of a value, for characters made before `revision` that have none stored."""

    revision: int
    key: str
    amount: int


def openings_between(old: Ruleset, new: Ruleset, revision: int) -> Iterator[Opening]:
    """Sheets leave zeros out. Where a default changes, store the 0, or it would be read as the new default."""
    for key, rule in old.values.items():
        if key not in new.values or new.values[key].default != rule.default:
            yield Opening(revision, key, 0)
    for key, rule in new.values.items():
        if key not in old.values and key not in new.pools:
            yield Opening(revision, key, rule.default)


def adapt(sheet: Sheet, openings: Iterable[Opening]) -> None:
    """Stores the values that are new to the character, fills new pools, and keeps pools within bounds."""
    character, rules = sheet.character, sheet.rules
    drop_orphans(sheet)
    for opening in openings:
        if opening.revision > character.revision and opening.key not in rules.pools:
            character.values.setdefault(opening.key, opening.amount)
    for key, rule in rules.values.items():
        if rule.default:
            character.values.setdefault(key, rule.default)
    for pool in rules.pools:
        if pool not in character.values:
            character.values[pool] = sheet.maximum(pool)
        _follow_maximum(sheet, pool)
    sheet.trim_pools()


def _follow_maximum(sheet: Sheet, pool: str) -> None:
    """Cuts a pool to its maximum, and gives back what earlier rules cut as far as the maximum has risen since."""
    character = sheet.character
    held, steady = sheet.stored(pool), sheet.steady(maximum_of(pool))
    room = sheet.maximum(pool) - held
    earlier = character.cuts.get(pool, Cut(0, steady))
    moved = min(room, earlier.points, max(0, steady - earlier.maximum))
    # As with any growth of a maximum, a pool that play has emptied stays empty: a rollback revives no one.
    if moved < 0 or held > 0 or earlier.maximum <= 0:
        character.values[pool] = held + moved
    # A dry run's copy of the character shares this table, so it is replaced and not changed.
    cuts = character.cuts | {pool: Cut(earlier.points - moved, steady)}
    character.cuts = {key: each for key, each in cuts.items() if each.points}
