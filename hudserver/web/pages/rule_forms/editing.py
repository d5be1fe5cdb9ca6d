"""Carrying out what was done on a place's form. Each function changes the ruleset's data that it is given."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from hudserver.errors import Refusal
from hudserver.rules.mechanic import registry
from hudserver.rules.names import key_of, label_of, spelling
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Key, Reader
from hudserver.text import one_line
from hudserver.web.pages.rule_forms import controls
from hudserver.web.pages.rule_forms.fields import Field, entry, fields_of, is_spec, options
from hudserver.web.pages.rule_forms.places import MECHANICS, Place

# Sets the fields' names apart from the form's own, such as `source`.
PREFIX = "rule."


def save(rules: Ruleset, place: Place, form: Mapping[str, str]) -> dict[str, str]:
    """Gives what is wrong with each field that could not be read. One that reads as it was shown is left alone."""
    faults = {}
    for field in place.fields():
        typed, was = form.get(PREFIX + field.path), entry(place.data, field.path)
        if typed is None or field.has_own_form:
            continue
        if controls.is_untouched(typed, controls.text_of(rules, field, was)):
            continue
        try:
            value = controls.value_of(rules, field, typed)
        except Refusal as refusal:
            faults[field.path] = str(refusal)
        else:
            # An emptied list must not go back to a default that has entries.
            emptied = value is None and isinstance(was, list)
            _put(_made(place), field.path, [] if emptied and place.spec else value)
    return faults


def add(rules: Ruleset, place: Place, name: str, typed: str) -> str:
    """Gives the path of the form to go on with. `typed` is the value, for an entry that is a single field."""
    name, holder = one_line(name), _made(place)
    key = str(len(holder)) if isinstance(holder, list) else _new_key(place, name)
    field = place.entry_field(key)
    if field.has_own_form:
        value = _blank(
            rules, field, name if isinstance(holder, list) or name not in (key, label_of(key)) else ""
        )
    elif (value := controls.value_of(rules, replace(field, path="new_value"), typed)) is None:
        raise Refusal(f"Fill in “Its value” for {name or 'the new entry'}.", field="new_value")
    if isinstance(holder, list):
        holder.append(value)
    else:
        holder[key] = value
    return f"{place.path}.{key}" if field.has_own_form else place.path


def remove(place: Place) -> str:
    """Gives the path of the form that listed it."""
    if place.parent is None or not place.removable:
        raise Refusal("This part of the rules cannot be removed.")
    holder = place.parent.data
    del holder[int(place.field.path) if isinstance(holder, list) else spelling(holder, place.field.path)]
    return place.parent.path


def move(place: Place, name: str, before: str) -> None:
    """Puts one entry in front of another or, with no other, at the end."""
    holder = place.data
    entries = {each.path: entry(holder, each.path) for each in place.fields()} if place.movable else {}
    if name not in entries or (before and before not in entries):
        raise Refusal("Choose which entry to move, and where to put it.", field="moved")
    order = list(entries)
    if name != before:
        order.remove(name)
        order.insert(order.index(before) if before else len(order), name)
    if isinstance(holder, list):
        holder[:] = [entries[key] for key in order]
    else:
        holder.update({key: holder.pop(key) for key in order})


def _new_key(place: Place, name: str) -> str:
    if not name:
        raise Refusal("Give the new entry a name first.", field="new_name")
    reader = Reader({})
    key: str = reader.read(Key, "".join(c for c in key_of(name) if c.isalnum() or c == "_") or name)
    if reader.mistakes:
        raise Refusal(reader.mistakes[0].problem, field="new_name")
    if entry(place.data, key) is not None:
        raise Refusal(
            f"{place.field.label} has {name} already. Open it, or use another name.", field="new_name"
        )
    if place.path == MECHANICS and key not in registry():
        raise Refusal("Choose one of the rules in the list.", field="new_name")
    return key


def _blank(rules: Ruleset, field: Field, label: str) -> Any:
    if not is_spec(field.container):
        return [] if field.kind == "rows" else {}
    blank = {}
    for each in fields_of(field.container):
        if each.path == "label" and label:
            blank[each.path] = label
        elif each.required and each.kind == "choice" and (known := options(rules, each.annotation)):
            blank[each.path] = next(iter(known))
    return blank


def _made(place: Place) -> Any:
    """The place's table or list, which is first made if the ruleset lacks it."""
    if place.parent is None:
        return place.data
    holder, empty = _made(place.parent), list if place.field.kind == "rows" else dict
    if not isinstance(entry(holder, place.field.path), empty):
        _put(holder, place.field.path, empty())
    return entry(holder, place.field.path)


def _put(holder: Any, name: str, value: object) -> None:
    if isinstance(holder, list):
        holder[int(name)] = [] if value is None else value
    elif value is None:
        holder.pop(spelling(holder, name), None)
    else:
        holder[spelling(holder, name)] = value
