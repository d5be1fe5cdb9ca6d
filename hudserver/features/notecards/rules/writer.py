"""A sheet as a notecard, in the form that the reader takes back."""

import textwrap
from collections.abc import Iterator

from hudserver.features.notecards.rules.belongings import item_entry, trait_entry
from hudserver.features.notecards.rules.layout import Layout, Part, layout_of, literal, squash
from hudserver.features.notecards.rules.reader import VERBATIM, heading_of, labelled_pairs, resembles_score
from hudserver.rules.names import label_of
from hudserver.rules.ruleset import maximum_of
from hudserver.rules.sheet import Sheet
from hudserver.rules.summary import profile_rows
from hudserver.rules.traits import traits_of

_HEADING_WIDTH = 42
_LEADER_WIDTH = 26
_STORY_WIDTH = 100


def write(sheet: Sheet) -> str:
    """Numbers count race, gear and traits, but nothing that passes, such as a boost."""
    layout = layout_of(sheet.rules)
    lines = [_name(layout, sheet.character.name), "", *_facts(layout, sheet)]
    for part in layout.parts:
        lines += ["", f"------ {part.label} ---".ljust(_HEADING_WIDTH, "-"), *_under(layout, sheet, part)]
    return "\n".join(lines) + "\n"


def _name(layout: Layout, name: str) -> str:
    lowered = name.lower()
    plain = layout.is_plain(name) and not any(map(str.isdigit, name)) and "sheet" not in lowered
    text = name if plain and "notecard" not in lowered else literal(name)
    frame = layout.table.name_frame
    return f"{frame[0]} {text} {frame[1]}" if frame else f"Name: {text}"


def _facts(layout: Layout, sheet: Sheet) -> Iterator[str]:
    shown, stories = dict(profile_rows(sheet)), [part.key for part in layout.parts if part.kind == "story"]
    for key in dict.fromkeys([*layout.facts, *sheet.character.profile]):
        if key not in stories:
            text = shown.get(label_of(key), "")
            plain = not text or layout.is_plain(text, labelled=True)
            yield f"{layout.label(key)}: {text if plain else literal(text)}".strip()


def _under(layout: Layout, sheet: Sheet, part: Part) -> list[str]:
    if part.kind == "numbers":
        return [_number(layout, sheet, key) for key in part.values if _is_shown(sheet, key)]
    if part.kind == "traits":
        return [trait_entry(layout, trait) for trait in traits_of(sheet, part.key).values()]
    if part.kind == "items":
        return [item_entry(layout, item) for item in sheet.character.items.values()]
    lines = []
    for paragraph in sheet.character.profile.get(part.key, "").split("\n\n"):
        wrapped = textwrap.wrap(paragraph, _STORY_WIDTH, break_long_words=False, break_on_hyphens=False)
        lines += ["", *(line if _is_only_story(layout, line) else VERBATIM + line for line in wrapped)]
    return lines[1:]


def _is_only_story(layout: Layout, line: str) -> bool:
    return (
        line[0].isalnum()
        and not heading_of(layout, line)
        and not heading_of(layout, line.partition(":")[0])
        and not labelled_pairs(layout, line)
        and not resembles_score(layout, line)
        and layout.without_hints(line) == line
    )


def _is_shown(sheet: Sheet, key: str) -> bool:
    rule = sheet.rules.values[key]
    hidden = rule.group and sheet.rules.spec.groups[rule.group].hide_zero
    return not hidden or sheet.steady(key) != 0 or sheet.stored(key) != rule.default


def _number(layout: Layout, sheet: Sheet, key: str) -> str:
    rule = sheet.rules.values[key]
    label = rule.label if layout.numbers.get(squash(rule.label)) == key else key
    if key in sheet.rules.pools:
        most = max(0, sheet.steady(maximum_of(key)))
        return f"{label}: {min(sheet.value(key), most)}/{most}"
    lead = f"{label}..".ljust(_LEADER_WIDTH, ".") if rule.group in layout.table.dotted else f"{label}: "
    return f"{lead}{sheet.steady(key):,}{layout.unit(key)}"
