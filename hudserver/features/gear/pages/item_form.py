"""A catalogue item as the fields of a form, and a filled-in form as changes to the item."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hudserver.features.gear.service import shop
from hudserver.rules.item_spec import ItemSpec
from hudserver.rules.ruleset import Ruleset
from hudserver.web.pages.rule_forms import controls
from hudserver.web.pages.rule_forms.controls import Control
from hudserver.web.pages.rule_forms.fields import Field, entry, fields_of
from hudserver.web.pages.rule_forms.help_texts import help_of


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
    before = texts(rules, item)
    now = {path: form.get(path, text) for path, text in before.items()}
    found: dict[str, Any] = {}
    for field in _FIELDS:
        if controls.is_untouched(now[field.path], before[field.path]):
            continue
        value = controls.value_of(rules, field, now[field.path])
        if isinstance(value, dict):
            value = dict.fromkeys(_at(item, field.path) or ()) | value
        table, _, name = field.path.rpartition(".")
        if not table:
            found[name] = value
        elif any(text.strip() for path, text in now.items() if path.startswith(f"{table}.")):
            found.setdefault(table, {})[name] = value
        else:
            found[table] = None
    return found


def _at(item: Mapping[str, Any], path: str) -> Any:
    table, _, name = path.rpartition(".")
    return entry(entry(item, table) if table else item, name)
