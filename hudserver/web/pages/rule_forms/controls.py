"""A field's value as what its control shows, and what was typed there as a value."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any, get_args

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.names import fold, key_of, listed
from hudserver.rules.ruleset import Ruleset
from hudserver.rules.schema import Variables, allowed_types
from hudserver.text import checked
from hudserver.web.pages.rule_forms.fields import Field, is_key, options, types_of
from hudserver.web.pages.staff_forms import WHOLE_NUMBER, whole_number

_FREE = "free"
_LONGEST = 2000
_MOST_SUGGESTED = 8
# A comma parts two entries unless it stands inside a number or brackets.
_SEPARATOR = re.compile(r";|,(?!(?<=[0-9],)[0-9]{3}\b)(?![^()]*\))")
_DICE = r"(?:[0-9(]|[dD][0-9]).*"
_NAME = re.compile(r"\w+")
_WORDS = re.compile(r"[\w ]+")
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_HOW_TO_WRITE = {
    "words": "Separate several with commas.",
    "lines": "One on each line.",
    "amounts": "Write each name with its amount, and separate several with commas.",
}
_NAME_THE_MONEY = "This game has no money yet, so name what is paid as well as how much."


@dataclass(frozen=True)
class Control:
    """With `options` it is a drop-down list. `suggestions` are offered beside free text."""

    field: Field
    text: str
    hint: str
    placeholder: str
    options: list[tuple[str, str]]
    suggestions: list[str]


def control(rules: Ruleset, field: Field, value: Any, within: str = "") -> Control:
    """`within` is the name of the table that holds it."""
    text, known = text_of(rules, field, value), options(rules, field.annotation)
    usual = "" if field.kind == "price" else text_of(rules, field, field.default)
    if field.kind in ("flag", "choice"):
        known = known if field.kind == "choice" else {"yes": "Yes", "no": "No"}
        unset = f"As usual: {known.get(usual, usual)}" if usual else _when_unset(rules, field, within)
        stray = [(text, text)] if text and text not in known else []
        return Control(field, text, field.hint, "", [("", unset), *known.items(), *stray], [])
    hints = [field.hint, _HOW_TO_WRITE.get(field.kind, "")]
    if field.kind == "words" and 0 < len(known) <= _MOST_SUGGESTED:
        hints.append(f"You can use {listed(known.values(), 'or')}.")
    if field.kind == "price":
        paid_in = money(rules)
        hints.append(f"A number alone is in {rules.label(paid_in)}." if paid_in else _NAME_THE_MONEY)
    if field.kind == "amounts" and (names := options(rules, get_args(field.container)[0])):
        usual = f"Such as {next(iter(names.values()))} 2"
    return Control(field, text, " ".join(filter(None, hints)), usual, [], list(known.values()))


def _when_unset(rules: Ruleset, field: Field, within: str) -> str:
    if field.required:
        return "Choose…"
    meanings = (each.unset_means(rules, f"{within}.{field.path}".lstrip(".")) for each in rules.mechanics)
    meaning = next(filter(None, meanings), None)
    return f"None: uses {meaning}" if meaning else "Not set"


def money(rules: Ruleset) -> str | None:
    """The game's currency or, without one, what most of its items are paid in, or its only balance."""
    paid_in = Counter(key for spec in rules.spec.items.values() for key in spec.price or ())
    own = list(rules.spec.values)
    usual = iter([key for key, _ in paid_in.most_common(1)] or (own if len(own) == 1 else []))
    return next(filter(None, (each.money() for each in rules.mechanics)), None) or next(usual, None)


def text_of(rules: Ruleset, field: Field, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        text = ", ".join(f"{rules.label(key)} {amount}" for key, amount in value.items())
        return text or (_FREE if field.kind == "price" else "")
    known = options(rules, field.annotation)
    if field.kind in ("words", "lines"):
        items = map(str, value if isinstance(value, list | tuple) else [value])
        return (", " if field.kind == "words" else "\n").join(known.get(each, each) for each in items)
    if field.kind == "choice":
        return key_of(str(value)) if key_of(str(value)) in known else str(value)
    if {Formula, Notation} & set(types_of(field.annotation)):
        return _with_labels(rules, field.annotation, str(value))
    return str(value)


def is_untouched(typed: str, shown: str) -> bool:
    """A browser changes line ends, and drops them from a field of one line."""
    return typed.replace("\r\n", "\n") in (shown, shown.replace("\n", ""))


def value_of(rules: Ruleset, field: Field, typed: str) -> Any:
    """None where the field was left empty. Limits and names are for the ruleset's own check."""
    if field.kind == "lines":
        inner = get_args(field.container)[0]
        lines = (_clean(field, line) for line in typed.splitlines())
        return [_single(rules, field, inner, line) for line in lines if line] or None
    if not (text := _clean(field, typed)):
        return None
    if field.kind == "words":
        words = [_single(rules, field, get_args(field.container)[0], word) for word in _entries(text)]
        return words[0] if len(words) == 1 and str in types_of(field.annotation) else words
    if field.kind == "price" and text.lower() in (_FREE, "0"):
        return {}
    if field.kind in ("price", "amounts"):
        return _amounts(rules, field, text)
    return _single(rules, field, field.annotation, text)


def _clean(field: Field, text: str) -> str:
    try:
        return checked(text, "text", _LONGEST, required=False)
    except Refusal as refusal:
        raise Refusal(str(refusal), field=field.path) from None


def _single(rules: Ruleset, field: Field, annotation: Any, text: str) -> object:
    types = set(types_of(annotation))
    if bool in types and text.lower() in _FLAGS:
        return _FLAGS[text.lower()]
    if float in types and re.fullmatch(r"-?[0-9]{0,12}[.][0-9]{1,12}", text):
        return float(text)
    if types <= {int, float}:
        return whole_number(text.removesuffix("%"), "This", field.path)
    if types & {int, Formula, Notation, Any} and re.fullmatch(WHOLE_NUMBER, text):
        return whole_number(text, "This", field.path)
    if types & {Formula, Notation}:
        text = _with_keys(rules, annotation, text)
    known = options(rules, annotation)
    names = {fold(label): key for key, label in known.items()} | {fold(key): key for key in known}
    if key := names.get(fold(text)):
        return next((word for each in types for word in get_args(each) if str(word) == key), key)
    return key_of(text) if is_key(annotation) else text


def _renamed(rules: Ruleset, annotation: Any) -> dict[str, str]:
    """A formula names a stat by its key, which someone who has renamed the stat no longer sees.

    This gives such keys by their labels, leaving out any label that means something else in the formula.
    """
    marks = (mark for _, marks in allowed_types(annotation) for mark in marks)
    taken = {*rules.values, *(name for mark in marks if isinstance(mark, Variables) for name in mark.names)}
    keys = {rules.label(key): key for key in rules.values}
    return {label: key for label, key in keys.items() if label[:1].isalpha() and key_of(label) not in taken}


def _with_keys(rules: Ruleset, annotation: Any, formula: str) -> str:
    keys = _renamed(rules, annotation)
    for label in sorted(keys, key=len, reverse=True):
        formula = re.sub(rf"(?<!\w){re.escape(label)}(?![\w.(])", keys[label], formula, flags=re.IGNORECASE)
    return formula


def _with_labels(rules: Ruleset, annotation: Any, formula: str) -> str:
    """Keeps the keys where labels would look like arithmetic, or would not read back as the same formula."""
    labels = {key: label for label, key in _renamed(rules, annotation).items() if _WORDS.fullmatch(label)}
    shown = _NAME.sub(lambda name: labels.get(name[0], name[0]), formula)
    return shown if _with_keys(rules, annotation, shown) == formula else formula


def _entries(text: str) -> list[str]:
    return [each.strip() for each in _SEPARATOR.split(text) if each.strip()]


def _amounts(rules: Ruleset, field: Field, text: str) -> dict[str, object]:
    """Reads “Credits 1,500, Salvage 2”, and also “1500 credits”, “Strength: +5” or, for a price, “250”."""
    key_type, inner = get_args(field.container)
    is_dice, names = types_of(inner) == [Notation], list(options(rules, key_type))
    implied = money(rules) if field.kind == "price" else names[0] if len(names) == 1 else None
    amount = r"[0-9]*[dD][0-9]+(?: ?[+-] ?[0-9]+)?|[0-9]+" if is_dice else WHOLE_NUMBER
    forms = [f"(?P<name>.+?)[ :=]+(?P<n>{amount})", f"(?P<n>{amount}) (?P<name>.+)"]
    if is_dice:
        forms = [forms[1], f"(?P<name>.+?)[ :=]+(?P<n>{_DICE})", r"(?P<name>\w+)[ :=]+(?P<n>.+)"]
    table: dict[str, object] = {}
    for each in _entries(text):
        if implied and re.fullmatch(amount, each):
            key, number = implied, each
        elif found := next(filter(None, (re.fullmatch(form, each) for form in forms)), None):
            key, number = rules.need_value(found["name"], field=field.path), found["n"]
        else:
            example = rules.label(implied or next(iter(names), "name"))
            problem = f"This needs a name with each amount, such as “{example} 5”."
            raise Refusal(problem, field=field.path)
        if key in table:
            raise Refusal(f"This names {rules.label(key)} twice.", field=field.path)
        table[key] = _single(rules, field, inner, number)
    return table
