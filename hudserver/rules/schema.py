"""Reads plain data into Structs by their annotations, noting every mistake instead of stopping at one."""

import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import msgspec

from hudserver.dice.formula import Formula
from hudserver.dice.notation import Notation
from hudserver.errors import Refusal
from hudserver.rules.dice_keys import OneAmount
from hudserver.rules.mistake_text import described, joined
from hudserver.rules.names import MAX_CANDIDATES, did_you_mean, key_of, listed, nearest
from hudserver.rules.sharing import SharedTable
from hudserver.text import one_line

MAX_MISTAKES = 200
MAX_NUMBER = 10**12
MAX_TEXT_CHARACTERS = 2_000
MAX_KEY_CHARACTERS = 40
MAX_LIST_ENTRIES = 200
MAX_TABLE_ENTRIES = 1_000
MAX_FORMULA_PARTS = 100
MAX_NAMES_COMPARED = 20_000
_MAX_CHOICES_LISTED = 12
_TOP_OF_FILE = ("extends", "remove")


@dataclass(frozen=True)
class Bounds:
    """The range of a number, or of the length of a text, list or table. Both ends are allowed."""

    minimum: float | None = None
    maximum: float | None = None


@dataclass(frozen=True)
class Ref:
    """The text names one of the reader's `known[kind]`, and is stored as that key."""

    kind: str


@dataclass(frozen=True, init=False)
class Variables:
    """The names that a formula may use besides the reader's `known["values"]`."""

    names: tuple[str, ...]

    def __init__(self, *names: str) -> None:
        object.__setattr__(self, "names", names)


@dataclass(frozen=True)
class Suggests:
    """As `Ref` for a form, which offers that table's entries. The reader takes any name."""

    kind: str


@dataclass(frozen=True)
class ByKind:
    """The table's `kind` chooses one of these specs. Its mechanic reads it later, and forms show that spec."""

    specs: Callable[[], Mapping[str, type[msgspec.Struct]]]


@dataclass(frozen=True)
class _Identifier:
    """The text is the name by which other parts of the file refer to something."""


Key = Annotated[str, _Identifier()]


@dataclass(frozen=True)
class Mistake:
    key: str
    problem: str

    def __str__(self) -> str:
        return f"{self.key}: {self.problem}" if self.key else self.problem


class PresetMistake(Mistake):
    """One that a mechanic finds in a preset. `key` is the preset's."""


# Marks a value that could not be built. None cannot do that, because it can be a valid value.
_FAULTY: Any = object()
_Markers = tuple[object, ...]
_Marker = TypeVar("_Marker")

# For each annotation: the types of data that can fill it, and its name in a message.
_KINDS: dict[object, tuple[tuple[type, ...], str]] = {
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    bool: ((bool,), "true or false"),
    str: ((str,), "text in quotes"),
    list: ((list, tuple), "a list in [ ]"),
    tuple: ((list, tuple), "a list in [ ]"),
    dict: ((dict, SharedTable), "a table"),
    NoneType: ((NoneType,), ""),
    Formula: ((str, int), "a whole number or a formula in quotes"),
    Notation: ((str, int), 'a whole number or dice in quotes, like "2d6+1"'),
}


class Reader:
    """`known` holds the keys that exist, by kind. `overflowed` says that some mistakes were left out."""

    def __init__(self, known: Mapping[str, Collection[str]]) -> None:
        self.known = known
        self.mistakes: list[Mistake] = []
        self.overflowed = False
        self._comparisons_left = MAX_NAMES_COMPARED
        # The kind and name of each known key that has been referred to so far.
        self._named: list[tuple[str, str]] = []

    def note(self, key: str, problem: str) -> None:
        if len(self.mistakes) < MAX_MISTAKES:
            self.mistakes.append(Mistake(key, problem))
        else:
            self.overflowed = True

    def read(self, annotation: Any, data: Any, key: str = "") -> Any:
        """As much of `data` as is sound, or None: faulty fields take their defaults, faulty entries go."""
        value = self._read(annotation, data, key, ())
        return None if value is _FAULTY else value

    def read_split(
        self, struct: type[msgspec.Struct], data: Any, key: str, apart: Mapping[str, tuple[str, Any]]
    ) -> Any:
        """As `read`, for a table with some fields written elsewhere. `apart` has the path and data of each."""
        if not isinstance(data, dict):
            return self.read(struct, data, key)
        whole = data | {name: item for name, (_, item) in apart.items()}
        paths = {name: path for name, (path, _) in apart.items()}
        try:
            value = self._struct(struct, whole, key, paths)
        except Refusal as refusal:
            value = self._refused(key, refusal)
        return None if value is _FAULTY else value

    def suggestion(self, typed: str, candidates: Collection[str]) -> str:
        """As `did_you_mean`, until the work allowed for one file is spent."""
        if self._comparisons_left <= 0 or len(self.mistakes) >= MAX_MISTAKES:
            return ""
        self._comparisons_left -= min(len(candidates), MAX_CANDIDATES)
        return did_you_mean(typed, candidates)

    def _fault(self, key: str, problem: str) -> Any:
        self.note(key, problem)
        return _FAULTY

    def _read(self, annotation: Any, data: Any, key: str, markers: _Markers) -> Any:
        options = allowed_types(annotation, markers)
        fitting = [(option, marks) for option, marks in options if _fits(option, data)]
        if not fitting:
            wanted = dict.fromkeys(filter(None, (_kind(option)[1] for option, _ in options)))
            return self._fault(key, f"This must be {listed(wanted, 'or')}, not {described(data)}.")
        # Fixed words may stand beside free text, as in Literal["all"] | Formula.
        for option, marks in fitting:
            if get_origin(option) is not Literal:
                build = self._build_once if type(data) is SharedTable and option is not Any else self._build
                return build(option, data, key, marks)
            if (choice := _choice(option, data)) is not _FAULTY:
                return choice
        choices = [str(choice) for option, _ in fitting for choice in get_args(option)]
        hint = self.suggestion(str(data), choices) if isinstance(data, str) else ""
        wanted_text = listed((_kind(option)[1] for option, _ in fitting), "or")
        return self._fault(key, f"This must be {wanted_text}, not {described(data)}.{hint}")

    def _build_once(self, annotation: Any, table: SharedTable, key: str, markers: _Markers) -> Any:
        """A sound table reads the same in every ruleset that has all that it refers to."""
        value, named = table.readings.get((annotation, markers), (_FAULTY, ()))
        if value is not _FAULTY and all(name in self.known.get(kind, ()) for kind, name in named):
            self._named += named
            return value
        start = len(self._named)
        value = self._build(annotation, table, key, markers)
        if not self.mistakes:
            table.readings[annotation, markers] = value, tuple(set(self._named[start:]))
        return value

    def _build(self, annotation: Any, data: Any, key: str, markers: _Markers) -> Any:
        base = get_origin(annotation) or annotation
        if base in (Any, bool, NoneType):
            return data
        if base in (int, float):
            return self._number(data, key, markers)
        if base is str:
            return self._text(data, key, markers)
        if base in (list, tuple, dict):
            cap = MAX_TABLE_ENTRIES if base is dict else MAX_LIST_ENTRIES
            if not self._sized(data, key, markers, "entries", cap):
                return _FAULTY
            arguments = get_args(annotation) or (Any, Any)
            if base is dict:
                return self._table(arguments[0], arguments[1], data, key)
            items = (self._read(arguments[0], item, f"{key}[{at}]", ()) for at, item in enumerate(data))
            return base(item for item in items if item is not _FAULTY)
        try:
            if base is Notation:
                return self._dice(data, markers)
            if base is Formula:
                return self._formula(data, key, markers)
            # A table may choose which subclass it is, as a test does by its kind.
            return self._struct(base.variant(data) if hasattr(base, "variant") else base, data, key, {})
        except Refusal as refusal:
            return self._refused(key, refusal)

    def _refused(self, key: str, refusal: Refusal) -> Any:
        return self._fault(joined(key, refusal.field) if refusal.field else key, str(refusal))

    def _number(self, number: float, key: str, markers: _Markers) -> Any:
        bounds = _marker(markers, Bounds) or Bounds()
        lowest = -MAX_NUMBER if bounds.minimum is None else bounds.minimum
        highest = MAX_NUMBER if bounds.maximum is None else bounds.maximum
        if lowest <= number <= highest:
            return number
        limit = f"at least {lowest:,}" if number < lowest else f"at most {highest:,}"
        return self._fault(key, f"This must be {limit}, not {described(number)}.")

    def _sized(self, data: Collection[Any], key: str, markers: _Markers, unit: str, cap: int) -> bool:
        bounds = _marker(markers, Bounds) or Bounds()
        most = cap if bounds.maximum is None else bounds.maximum
        if bounds.minimum is not None and len(data) < bounds.minimum:
            too_few = f"This has too few {unit}: {len(data):,}. The least is {bounds.minimum:,}."
            self.note(key, too_few if data else "This cannot be empty.")
        elif len(data) > most:
            self.note(key, f"This has too many {unit}: {len(data):,}. The most is {most:,}.")
        else:
            return True
        return False

    def _text(self, text: str, key: str, markers: _Markers) -> Any:
        if not self._sized(text, key, markers, "characters", MAX_TEXT_CHARACTERS):
            return _FAULTY
        if ref := _marker(markers, Ref):
            known = self.known.get(ref.kind, ())
            if (name := key_of(text)) in known:
                self._named.append((ref.kind, name))
                return name
            problem = f"{described(text)} is not one of the {ref.kind.replace('_', ' ')}."
            return self._fault(key, problem + self.suggestion(text, known))
        if _marker(markers, _Identifier):
            name = key_of(text)
            if not name or not all(c == "_" or unicodedata.category(c)[0] in "LMN" for c in name):
                return self._fault(key, f"{described(text)} cannot be a key. Use letters, digits and _.")
            if len(name) > MAX_KEY_CHARACTERS:
                return self._fault(key, f"A key can have at most {MAX_KEY_CHARACTERS} characters.")
            return name
        if text and not one_line(text):
            return self._fault(key, "This has nothing in it but blanks.")
        return text

    def _dice(self, source: str | int, markers: _Markers) -> Notation:
        dice = Notation.parse(source, spelling=key_of)
        if amount := _marker(markers, OneAmount):
            extras = (_marker(markers, Variables) or Variables()).names
            amount.check(dice, {*self.known.get("values", ()), *extras})
            self._named += [("values", name) for name in dice.names if name not in extras]
        return dice

    def _formula(self, source: str | int, key: str, markers: _Markers) -> Any:
        formula = Formula.parse(source, spelling=key_of)
        if formula.parts > MAX_FORMULA_PARTS:
            return self._fault(key, f"A formula can have {MAX_FORMULA_PARTS} names, numbers and signs.")
        values = self.known.get("values", ())
        extras = (_marker(markers, Variables) or Variables()).names
        unknown = sorted(name for name in formula.names if name not in extras and name not in values)
        for name in unknown:
            hint = "" if self.overflowed else self.suggestion(name, [*extras, *values])
            if extras and not hint:
                hint = f" Besides the values, it can use {listed(extras)}."
            self.note(key, f"The formula uses {described(name)}, which is not known here.{hint}")
        self._named += [("values", name) for name in formula.names if name not in extras]
        return _FAULTY if unknown else formula

    def _table(self, key_type: Any, value_type: Any, data: dict[Any, Any], key: str) -> dict[Any, Any]:
        table = {}
        spellings: dict[Any, str] = {}
        for written, item in data.items():
            path = joined(key, written)
            name = self._read(key_type, written, path, ())
            if name is not _FAULTY and not self._is_first(name, written, spellings, path):
                name = _FAULTY
            value = self._read(value_type, item, path, ())
            if name is not _FAULTY and value is not _FAULTY:
                table[name] = value
        return table

    def _is_first(self, name: Any, written: str, spellings: dict[Any, str], path: str) -> bool:
        first = spellings.setdefault(name, written)
        if first != written:
            self.note(path, f"This is the same key as {described(first)}. Keep only one.")
        return first == written

    def _struct(
        self, struct: type[msgspec.Struct], data: dict[Any, Any], key: str, paths: Mapping[str, str]
    ) -> Any:
        fields = _fields(struct)
        values = {}
        spellings: dict[Any, str] = {}
        for written, item in data.items():
            path = paths.get(written) or joined(key, written)
            field = fields.get(written) or fields.get(key_of(str(written)))
            if field is None:
                self._note_unknown(path, str(written), fields)
            elif self._is_first(field.name, written, spellings, path):
                value = self._read(field.type, item, path, ())
                if value is not _FAULTY:
                    values[field.name] = value
        lacking = [field for field in fields.values() if field.required and field.name not in values]
        for field in lacking:
            if field.name not in spellings and not self._misspelt(field.encode_name, data, fields):
                self.note(joined(key, field.encode_name), "This is required, but it is missing.")
        return _FAULTY if lacking else struct(**values)

    def _misspelt(self, name: str, data: Collection[Any], fields: Collection[str]) -> bool:
        """Whether an unknown key was already reported with this one as its suggestion."""
        if self.overflowed or self._comparisons_left <= 0:
            return False
        unknown = (str(written) for written in data if key_of(str(written)) not in fields)
        return any(name in nearest(written, fields) for written in unknown)

    def _note_unknown(self, path: str, written: str, fields: Collection[str]) -> None:
        if key_of(written) in _TOP_OF_FILE and "." in path:
            return self.note(path, "Move this line to the top of the file, above the first [heading].")
        hint = self.suggestion(written, fields)
        if not hint and 0 < len(fields) <= _MAX_CHOICES_LISTED:
            hint = f" You can use {listed(fields)}."
        return self.note(path, f"There is no such key here.{hint}")


@cache
def _fields(struct: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {key_of(field.encode_name): field for field in msgspec.structs.fields(struct)}


def allowed_types(annotation: Any, markers: _Markers = ()) -> list[tuple[Any, _Markers]]:
    """Each type that the annotation allows, with the markers that apply to it, outermost first."""
    origin = get_origin(annotation)
    if origin is Annotated:
        inner, *own = get_args(annotation)
        return allowed_types(inner, (*markers, *reversed(own)))
    if origin in (Union, UnionType):
        options = [option for member in get_args(annotation) for option in allowed_types(member, markers)]
        return sorted(options, key=lambda option: get_origin(option[0]) is not Literal)
    return [(annotation, markers)]


def _kind(annotation: Any) -> tuple[tuple[type, ...], str]:
    base = get_origin(annotation) or annotation
    if base is Literal:
        choices = get_args(annotation)
        return tuple(map(type, choices)), listed(map(described, choices), "or")
    if base in _KINDS:
        return _KINDS[base]
    if isinstance(base, type) and issubclass(base, msgspec.Struct):
        return _KINDS[dict]
    raise TypeError(f"A Reader cannot read {annotation!r}.")


def _fits(annotation: Any, data: Any) -> bool:
    # By exact type, because true and false are not numbers.
    return annotation is Any or type(data) in _kind(annotation)[0]


def _choice(literal: Any, data: Any) -> Any:
    for choice in get_args(literal):
        if type(choice) is type(data) and (
            choice == data or (isinstance(data, str) and key_of(choice) == key_of(data))
        ):
            return choice
    return _FAULTY


def _marker(markers: _Markers, kind: type[_Marker]) -> _Marker | None:
    return next((marker for marker in markers if isinstance(marker, kind)), None)
