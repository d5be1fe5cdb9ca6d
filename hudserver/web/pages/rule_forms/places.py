"""A ruleset as a tree of forms. A place is one table in it, such as `actions.attack`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from hudserver.errors import Refusal
from hudserver.rules.fields import Spec
from hudserver.rules.mechanic import Mechanic, owned_tables, registry
from hudserver.rules.names import key_of, label_of
from hudserver.rules.rewriting import is_reordered, same
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.spec import RulesetSpec
from hudserver.rules.wording import every_phrase
from hudserver.web.pages.rule_forms.controls import text_of
from hudserver.web.pages.rule_forms.fields import (
    Field,
    entry,
    entry_label,
    fields_of,
    kind_of,
    options,
    specs_by_kind,
)
from hudserver.web.pages.rule_forms.help_texts import help_of, label_and_hint

MECHANICS, WORDING = "mechanics", "wording"


@dataclass(frozen=True)
class Place:
    """`data` is None where the ruleset does not have it yet."""

    field: Field
    data: Any
    parent: "Place | None" = None

    @property
    def trail(self) -> list["Place"]:
        """From its section down to itself."""
        return [*self.parent.trail, self] if self.parent else []

    @property
    def path(self) -> str:
        return ".".join(each.field.path for each in self.trail)

    @property
    def title(self) -> str:
        return " › ".join(each.field.label for each in self.trail)

    @property
    def spec(self) -> Any:
        if self.field.kind != "spec":
            return None
        if specs := specs_by_kind(self.field.annotation):
            return specs.get(key_of(str(entry(self.data, "kind"))), Spec)
        spec = self.field.container
        with suppress(Refusal):
            if hasattr(spec, "variant") and isinstance(self.data, dict):
                return spec.variant(self.data)
        return spec

    @property
    def help(self) -> dict[str, Any]:
        return help_of(self.spec) if self.spec else {}

    @property
    def grows(self) -> bool:
        """Whether entries can be added to it."""
        return self.field.kind in ("table", "rows") and self.path != WORDING

    @property
    def movable(self) -> bool:
        """Whether its entries can be put in another order."""
        return self.grows and self.path != MECHANICS and len(self.fields()) > 1

    @property
    def removable(self) -> bool:
        return bool(self.parent and self.parent.parent and self.data is not None and not self.field.required)

    def fields(self) -> list[Field]:
        if self.parent is None:
            return _top_fields()
        if self.spec:
            apart = self.spec.tables if issubclass(self.spec, Mechanic) else ()
            found = [each for each in fields_of(self.spec, self._table()) if each.path not in apart]
            if specs := specs_by_kind(self.field.annotation):
                hint = "Choose it and keep it in the draft, and its fields appear."
                found.insert(0, Field("kind", "Kind", "choice", hint, Literal[tuple(specs)], required=True))
            unnamed = self.field.label if self.parent.field.kind == "table" else ""
            return [replace(each, default=unnamed) if each.path == "label" else each for each in found]
        if self.path == WORDING:
            phrases = every_phrase().items()
            return [
                Field(key, label_of(key).capitalize(), "text", "", str, each.template)
                for key, each in phrases
            ]
        if self.path == MECHANICS:
            return [self.entry_field(key) for key in map(key_of, self._table()) if key in registry()]
        if self.field.kind == "rows":
            return [
                self.entry_field(str(at))
                for at in range(len(self.data) if isinstance(self.data, list) else 0)
            ]
        return [self.entry_field(key) for key in self._table()] if self.field.kind == "table" else []

    def entry_field(self, key: str) -> Field:
        if self.path == MECHANICS and key in registry():
            spec = registry()[key]
            return Field(key, _mechanic_label(key), "spec", help_of(spec).get("_about", ""), spec)
        value, is_row = entry(self.data, key), self.field.kind == "rows"
        inner = get_args(self.field.container)[0 if is_row else 1]
        name = f"number {int(key) + 1}" if is_row and key.isdecimal() else key
        text = entry(value, "text")
        hint = text if isinstance(text, str) else ""
        return Field(key, entry_label(name, value), kind_of(inner, self.field.path, value), hint, inner)

    def addable(self, rules: Ruleset) -> dict[str, str] | None:
        """The names that a new entry can have. None where it can have any."""
        if self.path == MECHANICS:
            known = {key: _mechanic_label(key) for key in sorted(registry(), key=_mechanic_label)}
        elif self.field.kind != "table" or not (known := options(rules, get_args(self.field.container)[0])):
            return None
        return {key: label for key, label in known.items() if entry(self.data, key) is None}

    def inner(self, name: str) -> "Place | None":
        if self.path == MECHANICS and key_of(name) in registry():
            found: Field | None = self.entry_field(key_of(name))
        else:
            found = next((each for each in self.fields() if key_of(each.path) == key_of(name)), None)
        return Place(found, entry(self.data, found.path), self) if found else None

    def _table(self) -> Mapping[str, Any]:
        return self.data if isinstance(self.data, dict) else {}


def _mechanic_label(key: str) -> str:
    return str(help_of(registry()[key]).get("_section") or label_of(key).capitalize())


def _top_fields() -> list[Field]:
    found = [each for each in fields_of(RulesetSpec) if each.path != "format"]
    for table, owner in owned_tables().items():
        found += [each for each in fields_of(registry()[owner]) if each.path == table]
    return found


def top(data: Mapping[str, Any]) -> Place:
    return Place(Field("", "The game", "spec", label_and_hint(RulesetSpec, "_about")[1], RulesetSpec), data)


def find(data: Mapping[str, Any], path: str) -> Place:
    """As far down the path as there is anything. It may be a mistake's, as in `hud.buttons[2].label`."""
    place = top(data)
    for name in re.findall(r"[^.\[\]]+", path):
        inner = place.inner(name)
        if inner is None and place.field.kind == "rows":
            labelled = (each for each in place.fields() if key_of(each.label) == key_of(name))
            inner = next((place.inner(each.path) for each in labelled), None)
        if inner is None:
            break
        place = inner
    return place


def form_at(data: Mapping[str, Any], path: str) -> Place:
    """The place whose form holds that path."""
    place = find(data, path)
    return place if place.field.has_own_form or place.parent is None else place.parent


def sections(data: Mapping[str, Any]) -> list[Place]:
    root = top(data)
    found = [Place(each, entry(data, each.path), root) for each in root.fields() if each.has_own_form]
    for key, spec in registry().items():
        if "_section" in help_of(spec) and (place := find(data, f"{MECHANICS}.{key}")).data is not None:
            found.append(place)
    order = root.help["_first"]
    last = order.index("*")
    return [root, *sorted(found, key=lambda each: order.index(each.path) if each.path in order else last)]


def changes_in_words(rules: Ruleset, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    return _changes(rules, top(old), top(new))


def _in_words(rules: Ruleset, field: Field, value: Any) -> str:
    text = text_of(rules, field, value).replace("\n", ", ")
    return options(rules, field.annotation).get(text, text)


def _matched_rows(old: list[Any], new: list[Any]) -> list[int]:
    """For each new row, the position that it had. A row that was added gets one past the old list's end."""
    free, found = dict(enumerate(old)), {}
    for alike in (lambda a, b: a == b, lambda a, b: entry_label("", a) == entry_label("", b)):
        for at, row in enumerate(new):
            was = next((was for was, other in free.items() if alike(other, row)), None)
            if at not in found and was is not None:
                found[at] = was
                del free[was]
    return [found.get(at, len(old) + at) for at in range(len(new))]


def _entries(old: Place, new: Place) -> list[dict[str, Place]]:
    """What each holds, under names that pair an entry with what it has become."""
    before, after = (
        {each.path: Place(each, entry(place.data, each.path), place) for each in place.fields()}
        for place in (old, new)
    )
    if new.field.kind == "rows" and isinstance(old.data, list) and isinstance(new.data, list):
        after = dict(zip(map(str, _matched_rows(old.data, new.data)), after.values(), strict=True))
    return [before, after]


def _changes(rules: Ruleset, old: Place, new: Place) -> Iterator[str]:
    before, after = _entries(old, new)
    if new.movable and is_reordered(before, after):
        yield f"{new.title} has a new order: {', '.join(each.field.label for each in after.values())}."
    for name, either in (before | after).items():
        field = either.field
        was, now = before.get(name, Place(field, None, old)), after.get(name, Place(field, None, new))
        if same(was.data, now.data):
            continue
        if not field.has_own_form:
            first, second = (_in_words(rules, field, each.data) for each in (was, now))
            if name == "label" and old.data is not None:
                yield f"{old.title} is now called {new.field.label}."
            elif not second:
                yield f"{now.title} is no longer set. It was “{first}”."
            elif name != "label" and first != second:
                yield f"{now.title} is now “{second}”" + (f", not “{first}”." if first else ".")
        elif now.data is None and old.parent:
            yield f"{was.title} is removed."
        else:
            if was.data is None and field.kind == "spec" and old.parent:
                yield f"{now.title} is new."
            yield from _changes(rules, was, now)
