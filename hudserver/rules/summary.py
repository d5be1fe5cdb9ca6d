"""A sheet as rows of text, for chat and for pages."""

from hudserver.rules.names import label_of
from hudserver.rules.sheet import Sheet
from hudserver.text import NAME_LENGTH


def profile_rows(sheet: Sheet) -> list[tuple[str, str]]:
    profile = dict(sheet.character.profile)
    if race := sheet.rules.spec.races.get(profile.get("race", "")):
        profile["race"] = race.label or label_of(profile["race"])
    for mechanic in sheet.rules.mechanics:
        profile = {field: mechanic.profile_text(field, text) or text for field, text in profile.items()}
    return [(label_of(field), text) for field, text in profile.items() if text]


def value_groups(sheet: Sheet) -> list[tuple[str, list[tuple[str, int]]]]:
    """Each group's heading with its (label, value) pairs, without the zeros that the ruleset hides."""
    rules, values = sheet.rules, sheet.values()
    groups = []
    for key, group in rules.spec.groups.items():
        pairs = [(rule.label, values[rule.key]) for rule in rules.in_group(key)]
        if pairs := [pair for pair in pairs if pair[1] or not group.hide_zero]:
            groups.append((rules.group_label(key), pairs))
    return groups


def rank_word(sheet: Sheet, label: str, value: int) -> str:
    """The word for one of `value_groups`' pairs, or nothing where the ruleset has none."""
    rules = sheet.rules
    group = rules.values[rules.need_value(label)].group
    return next(filter(None, (each.rank_word(group, value) for each in rules.mechanics)), "")


def other_rows(sheet: Sheet, now: int) -> list[tuple[str, str]]:
    return [row for mechanic in sheet.rules.mechanics for row in mechanic.describe(sheet, now)]


def sheet_lines(sheet: Sheet, now: int) -> list[str]:
    """Each line makes sense alone, because OpenSim can deliver a burst of chat out of order."""
    state = [*(sheet.reading(pool) for pool in sheet.rules.pools), *sheet.states()]
    lines = [f"{sheet.name}: {', '.join(state)}" if state else sheet.name]
    profile = profile_rows(sheet)
    stories = [row for row in profile if len(row[1]) > NAME_LENGTH]
    if facts := [row for row in profile if row not in stories]:
        lines.append("; ".join(f"{heading}: {text}" for heading, text in facts))
    for heading, pairs in value_groups(sheet):
        lines.append(f"{heading}: " + ", ".join(_ranked(sheet, label, value) for label, value in pairs))
    return lines + [f"{heading}: {text}" for heading, text in [*other_rows(sheet, now), *stories]]


def _ranked(sheet: Sheet, label: str, value: int) -> str:
    word = rank_word(sheet, label, value)
    return f"{label} {value} ({word})" if word else f"{label} {value}"
