"""The fields of a form, worked out from the annotations of a spec."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from types import NoneType
from typing import Any, Literal, get_args, get_origin

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.rules.names import key_of, label_of, spelling
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import ByKind, Key, Ref, Suggests, allowed_types
from hudserver.web.pages.rule_forms.help_texts import label_and_hint

# Each of the last three has a form of its own. The others are one control.
Kind = Literal[
    "text", "number", "flag", "choice", "words", "lines", "amounts", "price", "spec", "table", "rows"
]
_KEY_MARK = get_args(Key)[1]


@dataclass(frozen=True)
class Field:
    """`path` is its name in the form. `default` is what leaving it empty means."""

    path: str
    label: str
    kind: Kind
    hint: str = ""
    annotation: Any = field(default=Any, compare=False)
    default: Any = field(default=None, compare=False)
    required: bool = False

    @property
    def has_own_form(self) -> bool:
        return self.kind in ("spec", "table", "rows")

    @property
    def container(self) -> Any:
        """The spec, table or list among the types that it allows."""
        return next(each for each in types_of(self.annotation) if _holds_others(each))


def types_of(annotation: Any) -> list[Any]:
    return [each for each, _ in allowed_types(annotation) if each is not NoneType]


def is_spec(annotation: Any) -> bool:
    is_class = isinstance(annotation, type) and annotation not in (Formula, Notation)
    return is_class and issubclass(annotation, msgspec.Struct)


def _holds_others(annotation: Any) -> bool:
    return is_spec(annotation) or get_origin(annotation) in (dict, list, tuple)


def reference(annotation: Any) -> str:
    """The table whose entries it names, if any."""
    marks = (mark for _, marks in allowed_types(annotation) for mark in marks)
    return next((mark.kind for mark in marks if isinstance(mark, Ref | Suggests)), "")


def specs_by_kind(annotation: Any) -> Mapping[str, type[msgspec.Struct]]:
    marks = (mark for _, marks in allowed_types(annotation) for mark in marks)
    return next((mark.specs() for mark in marks if isinstance(mark, ByKind)), {})


def is_key(annotation: Any) -> bool:
    return any(_KEY_MARK in marks for _, marks in allowed_types(annotation))


def kind_of(annotation: Any, name: str = "", value: object = None) -> Kind:
    types = types_of(annotation)
    container = next(filter(_holds_others, types), None)
    if container is None:
        if types == [bool]:
            return "flag"
        if reference(annotation) or all(get_origin(each) is Literal for each in types):
            return "choice"
        return "number" if set(types) <= {int, float} else "text"
    if get_origin(container) in (list, tuple):
        inner = get_args(container)[0]
        if any(map(_holds_others, types_of(inner))):
            return "rows"
        return "words" if is_key(inner) or kind_of(inner) in ("choice", "number") else "lines"
    if len(types) > 1 and not isinstance(value, dict):
        return "text"
    if is_spec(container) or specs_by_kind(annotation):
        return "spec"
    key, inner = get_args(container)
    if reference(key) in ("values", "pools") and types_of(inner) in ([int], [Notation]):
        return "price" if "price" in name else "amounts"
    return "table"


def fields_of(
    spec: type[msgspec.Struct], data: Mapping[str, Any] | None = None, prefix: str = ""
) -> list[Field]:
    found = []
    for each in msgspec.structs.fields(spec):
        name = each.encode_name
        label, hint = label_and_hint(spec, name)
        default = None if each.default is msgspec.NODEFAULT else each.default
        kind = kind_of(each.type, name, entry(data, name))
        found.append(Field(prefix + name, label, kind, hint, each.type, default, each.required))
    return found


def entry(holder: object, name: str) -> Any:
    """An entry of a table by its name, or of a list by its position."""
    if isinstance(holder, list):
        return next((item for at, item in enumerate(holder) if str(at) == name), None)
    return holder.get(spelling(holder, name)) if isinstance(holder, Mapping) else None


def entry_label(key: str, value: object) -> str:
    label = entry(value, "label")
    return label if label and isinstance(label, str) else label_of(key)


def options(rules: Ruleset, annotation: Any) -> dict[str, str]:
    """The words that it can hold, each with its label. Empty for free text."""
    kind = reference(annotation)
    if kind in ("values", "pools"):
        return {key: rules.label(key) for key in (rules.values if kind == "values" else rules.pools)}
    if kind:
        table: Any = rules.data
        for part in (f"mechanics.{kind}" if "." in kind else kind).split("."):
            table = entry(table, part)
        entries = table.items() if isinstance(table, dict) else ()
        return {key_of(key): entry_label(key, value) for key, value in entries}
    found: dict[str, str] = {}
    for each in types_of(annotation):
        if get_origin(each) is Literal:
            found |= {str(word): label_of(str(word)).capitalize() for word in get_args(each)}
        elif get_origin(each) in (list, tuple):
            found |= options(rules, get_args(each)[0])
    return found
