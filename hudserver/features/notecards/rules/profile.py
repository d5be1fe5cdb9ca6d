"""A card's facts as the profile keeps them: a race or faction by its key, a choice by its label."""

import re

from hudserver.errors import Refusal
from hudserver.features.creation.rules.mechanic import Creation
from hudserver.features.factions.rules import Factions
from hudserver.features.notecards.rules.layout import NAME, Layout, squash
from hudserver.rules.names import fold
from hudserver.text import NAME_LENGTH, checked

_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")


def understood(layout: Layout, key: str, text: str) -> dict[str, str]:
    """What the rules do not offer is kept as it is written, and the audit then names it."""
    rules, word = layout.rules, squash(text)
    text = checked(text, layout.label(key).lower(), NAME_LENGTH)
    names: dict[str, str] = {}
    if key == NAME and not fold(text):
        raise Refusal("A name cannot be made of dashes and spaces alone.")
    if key == "serial":
        if not re.fullmatch(r"[^\W_]{2,20}(?: ?- ?[0-9]{1,8})?", text):
            raise Refusal("That does not look like a serial.")
        return {key: text.upper().replace(" ", "")}
    if key == "race":
        names = {name: k for k, race in rules.spec.races.items() for name in (race.label or k, k)}
    elif key == "faction" and (factions := rules.find(Factions)):
        creation = rules.find(Creation)
        freelance = creation.serial.freelance if creation and creation.serial else "freelance"
        names = dict.fromkeys(("freelance", "freelancer", freelance), "")
        names |= {name: k for k, each in factions.list.items() for name in (each.code, factions.label(k), k)}
    elif key == "rank" and (factions := rules.find(Factions)):
        names = {rank.label: rank.label for each in factions.list.values() for rank in each.ranks}
    elif key in layout.table.dates and len(years := _YEAR.findall(text)) == 1:
        day = " ".join(_YEAR.sub("", text).split()).strip(" ,./-")
        return {key: years[0]} | ({layout.table.dates[key]: day} if day else {})
    elif labels := _options(layout, key):
        initials = [label[0].lower() for label in labels]
        names = {label[0]: label for label in labels if initials.count(label[0].lower()) == 1}
        names |= {label: label for label in labels}
    return {key: {squash(name): meant for name, meant in names.items()}.get(word, text)}


def _options(layout: Layout, key: str) -> list[str]:
    if key in layout.entries:
        return [label for label, _ in layout.entries[key].options.values() if label]
    genders = (gender for race in layout.rules.spec.races.values() for gender in race.genders if gender)
    return list(dict.fromkeys(genders)) if key == "gender" else []
