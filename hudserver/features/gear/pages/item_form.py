"""A catalogue item as the fields of a form, and a filled-in form as changes to the item."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from hudserver.errors import Refusal
from hudserver.rules.names import key_of
from hudserver.rules.ruleset import Ruleset
from hudserver.text import checked
from hudserver.web.pages.staff_forms import WHOLE_NUMBER, whole_number

_FREE = "free"
_LONGEST_FIELD = 2000
# A comma parts two entries unless it stands inside a number.
_SEPARATOR = re.compile(r";|,(?!(?<=[0-9],)[0-9]{3}\b)")
_DICE = r"[0-9]*[dD][0-9]+(?: ?[+-] ?[0-9]+)?|[0-9]+"


@dataclass(frozen=True)
class Field:
    """`path` is the key in a ruleset's item, with a dot after `weapon`, `armour` or `boost`."""

    path: str
    label: str
    kind: Literal[
        "text", "number", "flag", "words", "price", "amounts", "dice_by_pool", "damage_type", "skill"
    ]
    hint: str = ""


SECTIONS = {
    "Item": [
        Field("label", "Name", "text"),
        Field("category", "Category", "text", "Its shelf in the shop."),
        Field(
            "price", "Price", "price", "An amount and what it is paid in, or “free”. Empty is not for sale."
        ),
        Field("text", "Description", "text"),
    ],
    "Weapon": [
        Field("weapon.damage", "Damage", "text", "Dice or a number, such as 2d6+1."),
        Field("weapon.type", "Damage type", "damage_type"),
        Field("weapon.skill", "Skill", "skill"),
        Field("weapon.accuracy", "Bonus to hit", "number"),
        Field("weapon.capacity", "Rounds", "number", "Empty if they are not counted."),
        Field("weapon.ammo_price", "Price of a reload", "price"),
        Field("weapon.piercing", "Pierces armour", "flag"),
        Field("weapon.effect", "Effect of a hit", "text", "The name of one of the game's effects."),
    ],
    "Armour": [
        Field("armour.type", "Protects against", "damage_type"),
        Field("armour.flat", "Points stopped", "number"),
        Field("armour.percent", "Percent stopped", "number"),
        Field("armour.durability", "Durability", "number", "Empty if it never wears."),
    ],
    "While equipped": [
        Field("modifiers", "Adds", "amounts", "Names from the sheet with amounts, separated by commas."),
        Field("requires", "Needs at least", "amounts", "Written in the same way."),
        Field("place", "Worn on", "text", "Only one item can be equipped in a place."),
        Field("implant", "Is an implant", "flag"),
        Field("install_price", "Price of fitting", "price"),
    ],
    "When used": [
        Field("restores", "Restores", "dice_by_pool", "A pool's name, with dice or a number."),
        Field("boost.modifiers", "Adds for a while", "amounts", "Names from the sheet with amounts."),
        Field("boost.seconds", "For how many seconds", "number"),
        Field("boost.lasts", "Or for how long", "text", "Such as 2h, 3 rounds or the scene."),
        Field("effect", "Gives the effect", "text", "The name of one of the game's effects."),
        Field("cures", "Ends the effects", "words", "Separated by commas."),
    ],
    "Weight and tags": [
        Field("weight", "Weight", "number"),
        Field("tags", "Tags", "words", "Separated by commas."),
    ],
}
_FIELDS = [field for fields in SECTIONS.values() for field in fields]


def texts(rules: Ruleset, item: Mapping[str, Any]) -> dict[str, str]:
    """What each field shows, by path."""
    return {field.path: _text(rules, field, _at(item, field.path)) for field in _FIELDS}


def choices(rules: Ruleset) -> dict[str, list[tuple[str, str]]]:
    """The options of each kind of field that has any."""
    return {
        "flag": [("", "No"), ("yes", "Yes")],
        "damage_type": [("", "None"), *((key, rules.label(key)) for key in rules.spec.damage_types)],
        "skill": [("", "None"), *((key, rule.label) for key, rule in rules.values.items() if rule.group)],
    }


def changes(rules: Ruleset, item: Mapping[str, Any], form: Mapping[str, str]) -> dict[str, Any]:
    """For `catalogue.add` or `edit`. A field that still reads as it was shown is left exactly as it is."""
    shown = texts(rules, item)
    now = shown | {
        path: checked(form[path], path, _LONGEST_FIELD, required=False) for path in shown if path in form
    }
    found: dict[str, Any] = {}
    for field in _FIELDS:
        if now[field.path] == shown[field.path]:
            continue
        value = _value(rules, field, now[field.path]) if now[field.path] else None
        if isinstance(value, dict):
            value = dict.fromkeys(_at(item, field.path) or ()) | value
        table, _, name = field.path.rpartition(".")
        if not table:
            found[name] = value
        elif any(text for path, text in now.items() if path.startswith(f"{table}.")):
            found.setdefault(table, {})[name] = value
        else:
            found[table] = None
    return found


def _at(item: Mapping[str, Any], path: str) -> Any:
    table, _, name = path.rpartition(".")
    return (item.get(table, {}) if table else item).get(name)


def _text(rules: Ruleset, field: Field, value: Any) -> str:
    if value is None or value is False:
        return ""
    if isinstance(value, dict):
        text = ", ".join(f"{rules.label(key)} {amount}" for key, amount in value.items())
        return text or (_FREE if field.kind == "price" else "")
    return "yes" if value is True else ", ".join(value) if isinstance(value, list) else str(value)


def _value(rules: Ruleset, field: Field, text: str) -> object:
    if field.kind == "number":
        return whole_number(text.removesuffix("%"), f"“{field.label}”", field.path)
    if field.kind == "flag":
        return text == "yes"
    if field.kind == "words":
        return [key_of(word) for word in _entries(text)]
    if field.kind == "price" and text.lower() in (_FREE, "0"):
        return {}
    if field.kind in ("price", "amounts", "dice_by_pool"):
        return _table(rules, field, text)
    return key_of(text) if field.path == "place" else text


def _entries(text: str) -> list[str]:
    return [each.strip() for each in _SEPARATOR.split(text) if each.strip()]


def _table(rules: Ruleset, field: Field, text: str) -> dict[str, object]:
    """Reads “Credits 1,500, Salvage 2”, and also “1500 credits” or “Strength: +5”."""
    amount = _DICE if field.kind == "dice_by_pool" else WHOLE_NUMBER
    table: dict[str, object] = {}
    for entry in _entries(text):
        found = re.fullmatch(f"(?P<name>.+?)[ :=]+(?P<n>{amount})", entry) or re.fullmatch(
            f"(?P<n>{amount}) (?P<name>.+)", entry
        )
        if found is None:
            example = next(
                iter(rules.pools if field.kind == "dice_by_pool" else _usual(rules, field)), "name"
            )
            raise Refusal(
                f"“{field.label}” needs a name with each amount, such as “{rules.label(example)} 5”.",
                field=field.path,
            )
        key = rules.need_value(found["name"], field=field.path)
        if key in table:
            raise Refusal(f"“{field.label}” names {rules.label(key)} twice.", field=field.path)
        is_dice = field.kind == "dice_by_pool"
        table[key] = found["n"] if is_dice else whole_number(found["n"], f"“{field.label}”", field.path)
    return table


def _usual(rules: Ruleset, field: Field) -> list[str]:
    paid_in = [key for spec in rules.spec.items.values() for key in spec.price or ()]
    return paid_in if paid_in and field.kind == "price" else list(rules.values)
