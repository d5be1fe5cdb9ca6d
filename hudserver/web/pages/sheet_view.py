"""A sheet as the templates show it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hudserver.rules import summary
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH

_MOST_PIPS = 10
# A wider range is only a safety limit, such as on age or money, and its bar would look empty.
_LONGEST_SCALE = 200
_FAR_ABOVE_USUAL = 10
# A semicolon that is not inside brackets or quotation marks.
_BETWEEN_ENTRIES = re.compile(r"; (?![^(“]*[)”])")


@dataclass(frozen=True)
class Figure:
    """One number. Where the rules bound it, it is drawn as `pips` or as a bar that is `percent` full."""

    label: str
    value: int
    word: str
    percent: int | None = None
    pips: tuple[bool, ...] = ()


def sheet_view(sheet: Sheet, now: int) -> dict[str, object]:
    profile = summary.profile_rows(sheet)
    stories = [row for row in profile if len(row[1]) > NAME_LENGTH or "\n" in row[1]]
    groups = [
        (heading, [(label, value, summary.rank_word(sheet, label, value)) for label, value in pairs])
        for heading, pairs in summary.value_groups(sheet)
    ]
    return {
        "facts": [row for row in profile if row not in stories],
        "stories": stories,
        "groups": groups,
        "figures": [(heading, _figures(sheet, rows)) for heading, rows in groups],
        "rows": summary.other_rows(sheet, now),
        "lists": {part: list(_lists(sheet, now, part)) for part in ("state", "gear", "traits")},
    }


def _figures(sheet: Sheet, rows: list[tuple[str, int, str]]) -> list[Figure]:
    highest = max((value for _, value, _ in rows), default=0)
    return [_figure(sheet, *row, highest) for row in rows]


def _figure(sheet: Sheet, label: str, value: int, word: str, highest: int) -> Figure:
    """`highest` is the largest number in its group."""
    rule = sheet.rules.values[sheet.rules.need_value(label)]
    least = min(rule.min, 0)
    if not 0 < rule.max - least <= _LONGEST_SCALE:
        return Figure(label, value, word)
    if least == 0 and rule.max <= _MOST_PIPS:
        return Figure(label, value, word, pips=tuple(each < value for each in range(rule.max)))
    most = rule.max
    if 0 < rule.default * _FAR_ABOVE_USUAL <= most:
        # Against such a limit every bar would look empty, so the usual value goes in the middle.
        most = min(most, max(2 * rule.default, highest))
    return Figure(label, value, word, min(100, max(0, round(100 * (value - least) / (most - least)))))


def _lists(sheet: Sheet, now: int, part: str) -> Iterator[tuple[str, list[str]]]:
    for mechanic in sheet.rules.mechanics:
        if mechanic.sheet_part == part:
            for heading, text in mechanic.describe(sheet, now):
                yield heading, _BETWEEN_ENTRIES.split(text)
