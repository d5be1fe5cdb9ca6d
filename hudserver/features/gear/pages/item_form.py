"""A catalogue item as the fields of a form, and a filled-in form as changes to the item."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from hudserver.errors import Refusal
from hudserver.features.gear.service import catalogue, shop
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.loading import InvalidRuleset
from hudserver.rules.ruleset import Ruleset
from hudserver.store.events import Event
from hudserver.web.pages.rule_forms import controls, places
from hudserver.web.pages.rule_forms.controls import Control
from hudserver.web.pages.rule_forms.fields import Field, entry, fields_of
from hudserver.web.pages.rule_forms.help_texts import help_of
from hudserver.web.pages.staff_forms import by_label


def _sections() -> dict[str, list[Field]]:
    # The catalogue marks house items itself.
    own = {each.path: each for each in fields_of(ItemSpec) if each.path != "house"}
    first = [own.pop(name) for name in help_of(ItemSpec)["_first"]]
    tables = [each for each in own.values() if each.has_own_form]
    inner = {each.label: fields_of(each.container, prefix=f"{each.path}.") for each in tables}
    return {
        "Item": first,
        **inner,
        "Wearing and carrying": [each for each in own.values() if each not in tables],
    }


SECTIONS = _sections()
_FIELDS = [field for fields in SECTIONS.values() for field in fields]
_LABELS = {
    field.path: f"{heading} › {field.label}" if "." in field.path else field.label
    for heading, fields in SECTIONS.items()
    for field in fields
}


def shown(rules: Ruleset, item: Mapping[str, Any]) -> dict[str, Control]:
    """Each field's control, by path."""
    found = {field.path: controls.control(rules, field, _at(item, field.path)) for field in _FIELDS}
    found["category"] = replace(found["category"], suggestions=sorted(shop.shelves(rules).values()))
    return found


def texts(rules: Ruleset, item: Mapping[str, Any]) -> dict[str, str]:
    """What each field shows, by path."""
    return {path: each.text for path, each in shown(rules, item).items()}


def choices(rules: Ruleset) -> dict[str, list[tuple[str, str]]]:
    """The options of each field that has any, by path."""
    return {path: each.options for path, each in shown(rules, {}).items() if each.options}


def changes(rules: Ruleset, item: Mapping[str, Any], form: Mapping[str, str]) -> dict[str, Any]:
    """For `catalogue.add` or `edit`. A field that still reads as it was shown is left exactly as it is."""
    found, problems = _read(rules, item, form)
    if problems:
        raise by_label(problems, _LABELS)
    return found


def saved(
    rules: Ruleset, item: Mapping[str, Any], form: Mapping[str, str], save: Callable[[dict[str, Any]], Event]
) -> Event:
    """Gives the changes to `save`. A refusal names every bad field, as the form labels it."""
    found, problems = _read(rules, item, form)
    if not catalogue.patched(item, found).get("label"):
        problems.setdefault("label", "Give the item a name.")
    try:
        if not problems:
            return save(found)
    except InvalidRuleset as invalid:
        problems = _by_field(rules, invalid)
    except Refusal as refusal:
        if refusal.field not in _LABELS:
            raise
        problems = refusal.problems
    # Saving stops at the first fault, so the rest of the item has yet to be checked.
    try:
        catalogue.preview(rules, "item", catalogue.patched(item, found))
    except InvalidRuleset as invalid:
        problems = {
            path: text for path, text in _by_field(rules, invalid).items() if path in _LABELS
        } | problems
    raise by_label(problems, _LABELS)


def _by_field(rules: Ruleset, invalid: InvalidRuleset) -> dict[str, str]:
    """A mistake elsewhere, such as in a preset that has the item, is named as the Rules page names it."""
    problems = {}
    for each in invalid.mistakes:
        if path := next((path for path in _LABELS if re.match(rf"{re.escape(path)}\b", each.key)), None):
            problems[path] = each.problem
        else:
            title = places.find(rules.data, each.key).title
            problems[each.key] = f"{title}: {each.problem}" if title else each.problem
    return problems


def _read(
    rules: Ruleset, item: Mapping[str, Any], form: Mapping[str, str]
) -> tuple[dict[str, Any], dict[str, str]]:
    """The changes that could be read, and what is wrong with the other fields."""
    before = texts(rules, item)
    now = {path: form.get(path, text) for path, text in before.items()}
    found: dict[str, Any] = {}
    problems = {}
    for field in _FIELDS:
        if controls.is_untouched(now[field.path], before[field.path]):
            continue
        try:
            value = controls.value_of(rules, field, now[field.path])
        except Refusal as refusal:
            problems[field.path] = str(refusal)
            continue
        if isinstance(value, dict):
            value = dict.fromkeys(_at(item, field.path) or ()) | value
        table, _, name = field.path.rpartition(".")
        if not table:
            found[name] = value
        elif any(text.strip() for path, text in now.items() if path.startswith(f"{table}.")):
            found.setdefault(table, {})[name] = value
        else:
            found[table] = None
    return found, problems


def _at(item: Mapping[str, Any], path: str) -> Any:
    table, _, name = path.rpartition(".")
    return entry(entry(item, table) if table else item, name)
